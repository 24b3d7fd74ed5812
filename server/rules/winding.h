#pragma once

#include <absl/types/span.h>

#include <vector>

#include "kakomi/grid/bit_grid.h"
#include "kakomi/grid/cell.h"

namespace kakomi {

// The turns along a closed loop, right +1 and left -1, the corner at the closing cell included:
// +4 if it runs clockwise and -4 if not.
int WindingSum(absl::Span<const Direction> loop);

// Steps in one direction.
struct Leg {
  Direction direction;
  int steps;
};

// Finds what a loop encloses. One finder can serve any number of loops without allocating.
class InsideFinder {
 public:
  // `loop` is the steps from `start` back to it, touching no cell twice. Appends the loop's cells
  // and those inside it to `spans`, sorted.
  void Find(Point start, absl::Span<const Direction> loop, std::vector<Span>& spans);
  // The same for a loop given as legs, which saves work along each.
  void Find(Point start, absl::Span<const Leg> loop, std::vector<Span>& spans);

 private:
  void Draw(Point from, Leg leg);
  void FillBeside(Point from, Leg leg, Direction inward);

  BitGrid covered_;  // The loop's bounding box, so that the cost is not the map's.
  std::vector<Span> queue_;
  std::vector<Leg> legs_;
};

}  // namespace kakomi
