#pragma once

#include <vector>

#include "kakomi/grid/bit_grid.h"
#include "kakomi/grid/cell.h"

namespace kakomi {

// A 4-way seed fill that works a span at a time, from a queue. It serves captures and the
// navigation graph.
//
// Sets every clear bit of `blocked` that `seed` reaches, and appends those cells to `filled` in the
// order in which they were found. `filled` is also the queue, so a caller that reuses it allocates
// nothing. A seed that is blocked or off the grid fills nothing.
void SpanFill(BitGrid& blocked, Point seed, std::vector<Span>& filled);

}  // namespace kakomi
