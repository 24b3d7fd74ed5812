#pragma once

#include <cstdint>
#include <optional>

#include "kakomi/grid/bit_grid.h"
#include "kakomi/nav/candidates.h"

namespace kakomi {

// The clear cells that a 4-way fill from one of them reaches.
struct Region {
  BitGrid cells;
  // Where the fill first got past the walls' bounding box, if it did.
  std::optional<Point> exit;
};

Region FillRegion(const Candidates& candidates, Point seed);

struct RegionChoice {
  Point seed;
  int64_t cells = 0;
  // The cells of an open region that was passed over though it fills far more of the walls' box.
  std::optional<int64_t> passed_over;
};

// The largest region, preferring those that walls enclose. Nothing if no cell is clear.
std::optional<RegionChoice> ChooseRegion(const Candidates& candidates);

// The set cell nearest to `from`, which is on the grid.
std::optional<Point> NearestCell(const BitGrid& cells, Point from);

int64_t SquaredDistance(Point a, Point b);

}  // namespace kakomi
