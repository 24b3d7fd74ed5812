#pragma once

#include <absl/status/statusor.h>

#include <optional>

#include "kakomi/grid/cell.h"
#include "kakomi/map/coordinate.h"

namespace kakomi {

// Where the cells lie in the coordinates that a map's author uses.
struct Lattice {
  MapPoint origin;  // The centre of cell (0, 0).
  Coordinate spacing = kMapUnit;
  GridSize size;
  bool flip_y = false;  // Whether the map's y falls from row to row.

  // The points within `bounds` of the lattice through `anchor`.
  static absl::StatusOr<Lattice> Covering(MapBounds bounds, MapPoint anchor, Coordinate spacing);

  // The same points, with the rows in the opposite order.
  Lattice Flipped() const;

  MapPoint PositionOf(Point cell) const {
    return {origin.x + cell.x * spacing, origin.y + (flip_y ? -cell.y : cell.y) * spacing};
  }
  // How far `position` is to the right of cell (0, 0), and how far below it.
  MapPoint OffsetOf(MapPoint position) const {
    return {position.x - origin.x, flip_y ? origin.y - position.y : position.y - origin.y};
  }
  // The cell whose centre is nearest, or nothing for a position off the grid.
  std::optional<Point> CellAt(MapPoint position) const;
};

// Rounds down, for negative numbers too. Requires divisor > 0.
constexpr int64_t FloorDivide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

}  // namespace kakomi
