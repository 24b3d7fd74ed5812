#pragma once

#include <vector>

#include "kakomi/bots/cell_mask.h"
#include "kakomi/grid/chunks.h"

namespace kakomi {

// The squares of 2 x 2 floor cells, each named by its top left cell. Any loop is a rim of these.
CellMask SquaresOn(const CellMask& floor);

// Fits a loop to the walls: replaces `outline` with the clockwise rim of the connected `squares`
// in the middle of `box`. It touches no cell twice, and it passes round walls that stand free
// inside. Returns false if there is no square, or the rim has more than `longest` cells.
bool TraceOutline(const CellMask& squares, Box box, int longest, std::vector<Point>& outline);

}  // namespace kakomi
