#pragma once

#include <absl/types/span.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kakomi/grid/cell.h"

namespace kakomi {

// One bit a cell. Each row starts on a new word, so runs are found 64 cells at a time.
class BitGrid {
 public:
  BitGrid() = default;
  explicit BitGrid(GridSize size, bool value = false) { Reset(size, value); }

  // Takes a new size and value, and keeps the memory that it has.
  void Reset(GridSize size, bool value = false);

  GridSize size() const { return size_; }

  bool Get(Point point) const { return ((words_[WordAt(point)] >> (point.x & 63)) & 1) != 0; }
  void Set(Point point) { words_[WordAt(point)] |= uint64_t{1} << (point.x & 63); }
  void Clear(Point point) { words_[WordAt(point)] &= ~(uint64_t{1} << (point.x & 63)); }
  void Assign(Span span, bool value);
  void Invert();

  // The first x of the row, at or after `from`, whose bit is `value`; `limit` if none comes sooner.
  int FindRight(Point from, int limit, bool value) const;
  // The last x of the row, at or before `from`, whose bit is `value`; -1 if there is none.
  int FindLeft(Point from, bool value) const;

  // Calls visit(run) for each run of set bits within `span`, from left to right.
  template <typename Visit>
  void ForEachRun(Span span, Visit visit) const {
    for (int x = FindRight({span.begin, span.y}, span.end, true); x < span.end;) {
      const int end = FindRight({x, span.y}, span.end, false);
      visit(Span{span.y, x, end});
      x = FindRight({end, span.y}, span.end, true);
    }
  }

  // Bit x & 63 of word x / 64 is cell x. Bits past the row's end are clear.
  absl::Span<const uint64_t> Row(int y) const { return {words_.data() + WordAt({0, y}), stride_}; }
  int64_t Count() const;

  friend bool operator==(const BitGrid&, const BitGrid&) = default;

 private:
  size_t WordAt(Point point) const {
    return static_cast<size_t>(point.y) * stride_ + static_cast<size_t>(point.x >> 6);
  }

  GridSize size_;
  size_t stride_ = 0;
  std::vector<uint64_t> words_;
};

}  // namespace kakomi
