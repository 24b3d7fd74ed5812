#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/heap/heap_counter.h"
#include "tests/rules/melee.h"

namespace kakomi::testing {
namespace {

struct Tally {
  int64_t allocations = 0;
  size_t paints = 0;
  size_t knockouts = 0;
};

Tally PlayAndTally(Melee& melee, int ticks) {
  Tally tally{.allocations = -HeapAllocations()};
  for (int tick = 0; tick < ticks; ++tick) {
    melee.Prepare();
    melee.Advance();
    tally.paints += melee.world().events().paints.size();
    tally.knockouts += melee.world().events().knockouts.size();
  }
  tally.allocations += HeapAllocations();
  return tally;
}

// A thread's scratch space grows on a tick that is busier than any before, so an earlier match
// warms it up.
TEST(SteadyTick, AllocatesNothing) {
  for (const char* rules : {"loop", "home"}) {
    Melee earlier(rules, {64, 64}, 16, 1);
    EXPECT_GT(PlayAndTally(earlier, 3000).allocations, 0) << rules;
    Melee melee(rules, {64, 64}, 16, 1);
    PlayAndTally(melee, 1000);
    const Tally tally = PlayAndTally(melee, 2000);
    EXPECT_EQ(tally.allocations, 0) << rules;
    EXPECT_GT(tally.paints, 100) << rules;
    EXPECT_GT(tally.knockouts, 10) << rules;
  }
}

}  // namespace
}  // namespace kakomi::testing
