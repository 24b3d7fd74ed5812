#include "kakomi/bots/cell_mask.h"

#include <bit>

namespace kakomi {
namespace {

// The runs of `within` that hold a seed. A carry runs to the right end, and doubling to the left.
uint64_t FillRuns(uint64_t seeds, uint64_t within) {
  uint64_t filled = seeds | (((within + seeds) ^ within) & within);
  for (int shift = 1; shift < CellMask::kSide; shift *= 2) {
    filled |= (filled >> shift) & within;
    within &= within >> shift;
  }
  return filled;
}

}  // namespace

CellMask CellMask::operator|(const CellMask& other) const {
  CellMask result;
  for (int y = 0; y < kSide; ++y) result.rows[y] = rows[y] | other.rows[y];
  return result;
}

CellMask CellMask::operator&(const CellMask& other) const {
  CellMask result;
  for (int y = 0; y < kSide; ++y) result.rows[y] = rows[y] & other.rows[y];
  return result;
}

CellMask CellMask::operator~() const {
  CellMask result;
  for (int y = 0; y < kSide; ++y) result.rows[y] = ~rows[y];
  return result;
}

int CellMask::Count() const {
  int count = 0;
  for (const uint64_t row : rows) {
    if (row != 0) count += std::popcount(row);
  }
  return count;
}

void CellMask::Flood(const CellMask& within, int top, int bottom) {
  for (int y = top; y < bottom; ++y) {
    if (rows[y] != 0) rows[y] = FillRuns(rows[y] & within.rows[y], within.rows[y]);
  }
  bool grew = true;
  const auto spill = [&](int from, int to) {
    const uint64_t seeds = rows[from] & within.rows[to] & ~rows[to];
    if (seeds == 0) return;
    rows[to] |= FillRuns(seeds, within.rows[to]);
    grew = true;
  };
  while (grew) {
    grew = false;
    for (int y = top + 1; y < bottom; ++y) spill(y - 1, y);
    for (int y = bottom - 2; y >= top; --y) spill(y + 1, y);
  }
}

}  // namespace kakomi
