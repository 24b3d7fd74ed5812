#include "kakomi/bots/walks.h"

namespace kakomi {

std::optional<Point> Walks::Spread(Point from, const CellMask& passable, const CellMask& goals) {
  constexpr unsigned kSide = CellMask::kSide;
  CellMask waiting = passable;
  waiting.Remove(from);
  order_[0] = SlotOf(from);
  steps_[order_[0]] = 0;
  std::optional<Point> goal;
  int count = 1;
  for (int next = 0; next < count; ++next) {
    const unsigned slot = order_[next];
    if (next > 0 && ((goals.rows[slot / kSide] >> slot % kSide) & 1) != 0) {
      goal = PointOf(static_cast<int>(slot));
      break;
    }
    const auto visit = [&](unsigned neighbour) {
      uint64_t& row = waiting.rows[neighbour / kSide];
      const uint64_t bit = uint64_t{1} << neighbour % kSide;
      if ((row & bit) == 0) return;
      row &= ~bit;
      steps_[neighbour] = steps_[slot] + 1;
      parent_[neighbour] = slot;
      order_[count++] = neighbour;
    };
    visit(slot - kSide);
    visit(slot + 1);
    visit(slot + kSide);
    visit(slot - 1);
  }
  count_ = count;
  reached_ = passable & ~waiting;
  reached_.Add(from);
  return goal;
}

void Walks::AppendWalkTo(Point cell, std::vector<Point>& walk) const {
  const size_t start = walk.size();
  walk.resize(start + StepsTo(cell));
  int slot = SlotOf(cell);
  for (size_t index = walk.size(); index > start; slot = parent_[slot]) {
    walk[--index] = PointOf(slot);
  }
}

}  // namespace kakomi
