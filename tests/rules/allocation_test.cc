#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "tests/rules/melee.h"

namespace {

thread_local int64_t allocations = 0;

void* CountedAllocation(size_t size) {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

void* operator new(size_t size) {
  void* memory = CountedAllocation(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return CountedAllocation(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

namespace kakomi::testing {
namespace {

struct Tally {
  int64_t allocations = 0;
  size_t paints = 0;
  size_t knockouts = 0;
};

Tally PlayAndTally(Melee& melee, int ticks) {
  Tally tally{.allocations = -allocations};
  for (int tick = 0; tick < ticks; ++tick) {
    melee.Prepare();
    melee.Advance();
    tally.paints += melee.world().events().paints.size();
    tally.knockouts += melee.world().events().knockouts.size();
  }
  tally.allocations += allocations;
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
