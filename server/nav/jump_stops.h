#pragma once

#include "kakomi/grid/bit_grid.h"
#include "kakomi/nav/bearing.h"

namespace kakomi {

// For each straight bearing, the cells at which a search that runs along it must stop: walls, and
// cells where a shortest path may have to turn. Columns are stored as rows, so that a run in any
// direction looks at 64 cells at a time.
class JumpStops {
 public:
  explicit JumpStops(const BitGrid& floor);

  void StopEveryRunAt(Point cell);

  // The steps from the floor cell `from` to the next stop, or to just off the grid.
  int Distance(Point from, Bearing straight) const {
    switch (straight) {
      case 0:
        return from.y - up_.FindLeft({from.y - 1, from.x}, true);
      case 2:
        return right_.FindRight({from.x + 1, from.y}, right_.size().width, true) - from.x;
      case 4:
        return down_.FindRight({from.y + 1, from.x}, down_.size().width, true) - from.y;
      default:
        return from.x - left_.FindLeft({from.x - 1, from.y}, true);
    }
  }

 private:
  void AddRowStops(const BitGrid& floor, int y);

  BitGrid right_;
  BitGrid left_;
  BitGrid down_;
  BitGrid up_;
};

}  // namespace kakomi
