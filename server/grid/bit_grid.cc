#include "kakomi/grid/bit_grid.h"

#include <bit>

namespace kakomi {

void BitGrid::Reset(GridSize size, bool value) {
  size_ = size;
  stride_ = static_cast<size_t>(size.width + 63) / 64;
  words_.assign(stride_ * static_cast<size_t>(size.height), 0);
  if (value) Invert();
}

void BitGrid::Invert() {
  if (stride_ == 0) return;
  for (uint64_t& word : words_) word = ~word;
  for (int y = 0; y < size_.height; ++y) {
    words_[WordAt({size_.width - 1, y})] &= BitsUpTo(size_.width - 1);
  }
}

int64_t BitGrid::Count() const {
  int64_t count = 0;
  for (const uint64_t word : words_) count += std::popcount(word);
  return count;
}

}  // namespace kakomi
