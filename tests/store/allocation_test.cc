#include <cstdlib>
#include <new>

#include "tests/store/storage_fixture.h"

namespace {

thread_local int64_t heap_allocations = 0;

void* AllocateAndCount(size_t size) {
  ++heap_allocations;
  return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

void* operator new(size_t size) {
  void* memory = AllocateAndCount(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return AllocateAndCount(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

namespace kakomi::testing {
namespace {

using JournalledTick = StorageTest;

TEST_F(JournalledTick, AllocatesNothingBetweenCheckpoints) {
  storage_options_.checkpoint_interval = 1h;
  storage_options_.commit_deadline = 1min;
  storage_options_.simulated = false;
  storage_options_.unix_milliseconds = SystemUnixMilliseconds;
  Start();
  const Room& room = *server().FindRoom(Join().mirror().match_id());
  Recorder& recorder = storage_->recorder(0);
  v1::TickInputs inputs;
  const int64_t written = Journal().bytes_written;
  int64_t allocations = 0;
  for (SeatId seat = 1; seat <= 16; ++seat) {
    inputs.add_turns(PackTurn(seat, Direction::kUp));
    allocations -= heap_allocations;
    recorder.Ticked(room, inputs);
    recorder.Commit();
    allocations += heap_allocations;
  }
  EXPECT_EQ(allocations, 0);
  EXPECT_GT(Journal().bytes_written + Journal().backlog_bytes, written + 16 * 28);
}

}  // namespace
}  // namespace kakomi::testing
