#include "kakomi/rules/trail.h"

#include <bit>
#include <utility>

namespace kakomi {

void Trail::Reserve(int capacity) {
  if (capacity <= static_cast<int>(ring_.size())) return;
  std::vector<Entry> ring(std::bit_ceil(static_cast<size_t>(capacity)));
  for (uint32_t step = first_step_; step != end_step_; ++step) {
    ring[step & (ring.size() - 1)] = ring_[SlotOf(step)];
  }
  ring_ = std::move(ring);
}

}  // namespace kakomi
