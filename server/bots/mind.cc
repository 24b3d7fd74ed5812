#include "kakomi/bots/mind.h"

#include <memory>

namespace kakomi {

Desk& Desk::OfThisThread() {
  thread_local const std::unique_ptr<Desk> kDesk = [] {
    auto desk = std::make_unique<Desk>();
    for (auto* cells : {&desk->here.trail, &desk->outline, &desk->walk, &desk->best_walk}) {
      cells->reserve(CellMask::kSide * CellMask::kSide);
    }
    desk->here.rivals.reserve(CellMask::kSide);
    return desk;
  }();
  return *kDesk;
}

}  // namespace kakomi
