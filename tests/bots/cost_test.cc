#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "kakomi/bots/situation.h"
#include "tests/bots/games.h"
#include "tests/bots/scene.h"
#include "tests/heap/heap_counter.h"

namespace kakomi::testing {
namespace {

// Passes every question on, and counts those about cells.
class CountingView final : public View {
 public:
  explicit CountingView(const View& view) : view_(view) {}

  const GameInfo& info() const override { return view_.info(); }
  Tick tick() const override { return view_.tick(); }
  Tick ticks_left() const override { return view_.ticks_left(); }
  absl::Span<const Player* const> players() const override { return view_.players(); }
  const Player* FindPlayer(SeatId seat) const override { return view_.FindPlayer(seat); }
  SeatId OwnerAt(Point point) const override {
    ++looks_;
    EXPECT_TRUE(info().arena->size().Contains(point));
    return view_.OwnerAt(point);
  }

  int looks() const { return looks_; }

 private:
  const View& view_;
  mutable int looks_ = 0;
};

int64_t AllocationsInADuel(const std::shared_ptr<const Arena>& arena, const char* rules,
                           const char* name) {
  Scene scene(arena, rules);
  scene.Put(1, arena->NthFloorCell(100));
  scene.Put(2, arena->NthFloorCell(arena->floor_cells() - 100));
  const auto brain = MakeBrain(name, 1).value();
  const auto rival = MakeBrain("easy", 2).value();
  int64_t count = 0;
  for (int tick = 0; tick < 1000 && scene.self().alive; ++tick) {
    const View& view = scene.view();
    count -= HeapAllocations();
    const Direction own = brain->Decide(view, 1, {});
    count += HeapAllocations();
    scene.Tick(own, scene.rival().alive ? rival->Decide(view, 2, {}) : Direction::kNone);
  }
  return count;
}

// The first duel grows the thread's scratch space. The second has new brains.
TEST(Cost, DecidingAllocatesNothing) {
  const auto arena = ArenaNamed("courtyard");
  for (const char* rules : {"loop", "home"}) {
    for (const char* name : {"random", "squares", "cautious", "easy", "hard"}) {
      AllocationsInADuel(arena, rules, name);
      EXPECT_EQ(AllocationsInADuel(arena, rules, name), 0) << rules << ' ' << name;
    }
  }
}

TEST(Cost, HardLooksAtABoundedNumberOfCellsOnTheLargestMap) {
  constexpr int kSurvey = (2 * kMaxSurveyRadius + 1) * (2 * kMaxSurveyRadius + 1);
  const auto arena = std::make_shared<Arena>("largest", BitGrid({4096, 4096}, true));
  for (const char* rules : {"loop", "home"}) {
    Scene scene(arena, rules);
    scene.Put(1, {4090, 2000});
    const auto brain = MakeBrain("hard", 1).value();
    for (int tick = 0; tick < 400; ++tick) {
      const CountingView view(scene.view());
      const Direction step = brain->Decide(view, 1, {});
      ASSERT_LT(view.looks(), 2 * kSurvey);
      scene.Tick(step, Direction::kNone);
    }
    EXPECT_GT(scene.self().score, 1000U);
  }
}

}  // namespace
}  // namespace kakomi::testing
