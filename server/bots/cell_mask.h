#pragma once

#include <array>
#include <cstdint>

#include "kakomi/grid/cell.h"

namespace kakomi {

// A set of cells in the square that a brain thinks about. A row is one word, so whole regions are
// combined, filled and counted in well under a microsecond.
struct CellMask {
  static constexpr int kSide = 64;

  static constexpr bool Covers(Point cell) { return ((cell.x | cell.y) & ~(kSide - 1)) == 0; }
  // The cells of a row from `x` on.
  static constexpr uint64_t From(int x) {
    if (x >= kSide) return 0;
    return x <= 0 ? ~uint64_t{0} : ~uint64_t{0} << x;
  }

  // A cell outside the square is never in the set.
  bool Has(Point cell) const { return Covers(cell) && ((rows[cell.y] >> cell.x) & 1) != 0; }
  void Add(Point cell) {
    if (Covers(cell)) rows[cell.y] |= uint64_t{1} << cell.x;
  }
  void Remove(Point cell) {
    if (Covers(cell)) rows[cell.y] &= ~(uint64_t{1} << cell.x);
  }

  CellMask operator|(const CellMask& other) const;
  CellMask operator&(const CellMask& other) const;
  CellMask operator~() const;
  int Count() const;

  // Grows the set by 4-way steps through `within`, in the rows from `top` up to `bottom`.
  void Flood(const CellMask& within, int top, int bottom);

  std::array<uint64_t, kSide> rows{};
};

}  // namespace kakomi
