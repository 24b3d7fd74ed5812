#include "kakomi/nav/search_frontier.h"

#include <algorithm>

namespace kakomi {
namespace {

constexpr size_t kFewestSlots = 1024;

uint32_t SlotKey(Point at) { return static_cast<uint32_t>(at.y * kMaxGridSide + at.x) + 1; }

}  // namespace

// Of equal estimates the one further along goes first. The order is total, so that the path does
// not depend on the standard library's heap.
struct SearchFrontier::ComesLater {
  bool operator()(const Waiting& a, const Waiting& b) const {
    if (a.estimate != b.estimate) return a.estimate > b.estimate;
    return a.cost != b.cost ? a.cost < b.cost : a.visit > b.visit;
  }
};

void SearchFrontier::Clear() {
  for (const uint32_t slot : used_slots_) slots_[slot] = {};
  used_slots_.clear();
  visits_.clear();
  heap_.clear();
}

std::optional<uint32_t> SearchFrontier::Offer(const SearchVisit& visit, PathCost still_to_go) {
  if (visits_.size() * 4 >= slots_.size()) Grow();
  Slot& slot = SlotFor(visit.at);
  if (slot.key == 0) {
    slot = {SlotKey(visit.at), static_cast<uint32_t>(visits_.size())};
    used_slots_.push_back(static_cast<uint32_t>(&slot - slots_.data()));
    visits_.push_back(visit);
  } else if (visit.cost < visits_[slot.visit].cost) {
    visits_[slot.visit] = visit;
  } else {
    return std::nullopt;
  }
  heap_.push_back({visit.cost + still_to_go, visit.cost, slot.visit});
  std::push_heap(heap_.begin(), heap_.end(), ComesLater());
  return slot.visit;
}

std::optional<uint32_t> SearchFrontier::TakeBest() {
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end(), ComesLater());
    const Waiting best = heap_.back();
    heap_.pop_back();
    const bool superseded = best.cost != visits_[best.visit].cost;
    if (!superseded) return best.visit;
  }
  return std::nullopt;
}

SearchFrontier::Slot& SearchFrontier::SlotFor(Point at) {
  const uint32_t key = SlotKey(at);
  size_t index = (key * uint64_t{0x9e3779b97f4a7c15}) >> 32;
  for (;; ++index) {
    Slot& slot = slots_[index & (slots_.size() - 1)];
    if (slot.key == key || slot.key == 0) return slot;
  }
}

void SearchFrontier::Grow() {
  slots_.assign(std::max(kFewestSlots, slots_.size() * 2), {});
  visits_.reserve(slots_.size() / 4);
  used_slots_.reserve(slots_.size() / 4);
  heap_.reserve(slots_.size() / 4);
  for (uint32_t index = 0; index < visits_.size(); ++index) {
    Slot& slot = SlotFor(visits_[index].at);
    slot = {SlotKey(visits_[index].at), index};
    used_slots_[index] = static_cast<uint32_t>(&slot - slots_.data());
  }
}

}  // namespace kakomi
