#include "tests/sim/kit/simulation.h"

#include "tests/sim/kit/assertions.h"

namespace kakomi::testing {
namespace {

// The sanitizer builds are twenty times slower.
#ifdef NDEBUG
constexpr int kSeedsPerBatch = 40;
#else
constexpr int kSeedsPerBatch = 4;
#endif

class SimulatedServer : public ::testing::TestWithParam<int> {};

TEST_P(SimulatedServer, LosesNobodyAndEveryMirrorAgrees) {
  Happenings happenings;
  for (int i = 0; i < kSeedsPerBatch; ++i) {
    EXPECT_OK(SimulateAnyKind(GetParam() * kSeedsPerBatch + i, happenings))
        << "`soak --seed N --seeds 1` runs it again.";
  }
  for (const char* what : {"resumes", "captures", "stalls", "matches ended"}) {
    EXPECT_GT(happenings[what], 0) << what;
  }
}

INSTANTIATE_TEST_SUITE_P(Batches, SimulatedServer, ::testing::Range(0, 8));

TEST(Simulator, RunsASeedTheSameWayEveryTime) {
  for (const uint64_t seed : {3, 4}) {
    Happenings first;
    Happenings second;
    ASSERT_OK(SimulateAnyKind(seed, first));
    ASSERT_OK(SimulateAnyKind(seed, second));
    EXPECT_EQ(first, second);
  }
}

// Recovers nothing, which the simulator must notice.
class ForgetfulStorage final : public Storage {
 public:
  Recorder& RecorderFor(int /*shard*/) override { return recorder_; }
  void Recover(FakeServer& /*server*/) override {}
  void Crash(Random& /*random*/) override {}

 private:
  Recorder recorder_;
};

TEST(Simulator, ReportsALostPlayerWithItsSeed) {
  Happenings happenings;
  ForgetfulStorage storage;
  const std::string verdict(Simulate(1, happenings, &storage).message());
  EXPECT_TRUE(verdict.starts_with("seed 1: ") && verdict.find("was lost") != std::string::npos)
      << verdict;
}

}  // namespace
}  // namespace kakomi::testing
