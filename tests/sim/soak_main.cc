// Runs the simulator on one seed after another.

#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>

#include <chrono>
#include <cstdint>
#include <iostream>
#include <random>

#include "tests/sim/kit/simulation.h"

ABSL_FLAG(int, seconds, 60, "How long to run");
ABSL_FLAG(int64_t, seed, -1, "The first seed; by default a random one");
ABSL_FLAG(int64_t, seeds, 0, "Stop after this many seeds; 0 is no limit");

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("runs the seeded simulator until a seed fails or time is up");
  absl::ParseCommandLine(argc, argv);
  const int64_t chosen = absl::GetFlag(FLAGS_seed);
  const uint64_t first = chosen >= 0 ? static_cast<uint64_t>(chosen) : std::random_device()();
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::seconds(absl::GetFlag(FLAGS_seconds));
  std::cerr << "starting at seed " << first << '\n';

  kakomi::testing::Happenings happenings;
  int64_t count = 0;
  do {
    const uint64_t seed = first + count++;
    if (const absl::Status verdict = kakomi::testing::SimulateAnyKind(seed, happenings);
        !verdict.ok()) {
      std::cerr << verdict.message() << "\nrun it again with --seed " << seed << " --seeds 1\n";
      return 1;
    }
  } while (count != absl::GetFlag(FLAGS_seeds) && std::chrono::steady_clock::now() < end);

  std::cout << count << " seeds passed\n";
  for (const auto& [what, times] : happenings) std::cout << "  " << what << ": " << times << '\n';
  return 0;
}
