#include "kakomi/grid/bit_grid.h"

#include <algorithm>
#include <bit>

namespace kakomi {
namespace {

constexpr uint64_t kAllBits = ~uint64_t{0};

constexpr uint64_t BitsFrom(int x) { return kAllBits << (x & 63); }
constexpr uint64_t BitsUpTo(int x) { return kAllBits >> (63 - (x & 63)); }

}  // namespace

void BitGrid::Reset(GridSize size, bool value) {
  size_ = size;
  stride_ = static_cast<size_t>(size.width + 63) / 64;
  words_.assign(stride_ * static_cast<size_t>(size.height), 0);
  if (value) Invert();
}

void BitGrid::Assign(Span span, bool value) {
  if (span.begin >= span.end) return;
  const size_t first = WordAt({span.begin, span.y});
  const size_t last = WordAt({span.end - 1, span.y});
  uint64_t mask = BitsFrom(span.begin);
  for (size_t word = first; word <= last; ++word, mask = kAllBits) {
    if (word == last) mask &= BitsUpTo(span.end - 1);
    words_[word] = value ? words_[word] | mask : words_[word] & ~mask;
  }
}

void BitGrid::Invert() {
  if (stride_ == 0) return;
  for (uint64_t& word : words_) word = ~word;
  for (int y = 0; y < size_.height; ++y) {
    words_[WordAt({size_.width - 1, y})] &= BitsUpTo(size_.width - 1);
  }
}

int BitGrid::FindRight(Point from, int limit, bool value) const {
  if (from.x >= limit) return limit;
  const uint64_t flip = value ? 0 : kAllBits;
  const uint64_t* word = &words_[WordAt(from)];
  int base = from.x & ~63;
  uint64_t bits = (*word ^ flip) & BitsFrom(from.x);
  while (bits == 0) {
    base += 64;
    if (base >= limit) return limit;
    bits = *++word ^ flip;
  }
  return std::min(limit, base + std::countr_zero(bits));
}

int BitGrid::FindLeft(Point from, bool value) const {
  if (from.x < 0) return -1;
  const uint64_t flip = value ? 0 : kAllBits;
  const uint64_t* word = &words_[WordAt(from)];
  int base = from.x & ~63;
  uint64_t bits = (*word ^ flip) & BitsUpTo(from.x);
  while (bits == 0) {
    base -= 64;
    if (base < 0) return -1;
    bits = *--word ^ flip;
  }
  return base + 63 - std::countl_zero(bits);
}

int64_t BitGrid::Count() const {
  int64_t count = 0;
  for (const uint64_t word : words_) count += std::popcount(word);
  return count;
}

}  // namespace kakomi
