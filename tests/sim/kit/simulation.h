#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <string>

#include "tests/sim/kit/storage.h"

namespace kakomi::testing {

// How often things happened, by name, so that a test can tell that they did.
using Happenings = std::map<std::string, int64_t>;

// Runs the real lobby, rooms, connections and clients for some twenty made-up seconds of bad
// weather and churn, all of it decided by `seed`, and checks every tick. With a `storage`, which
// must be empty, the server also crashes and restarts. The error names the seed.
absl::Status Simulate(uint64_t seed, Happenings& happenings, Storage* storage = nullptr);

// The same, with a MemoryStorage for every third seed.
absl::Status SimulateAnyKind(uint64_t seed, Happenings& happenings);

}  // namespace kakomi::testing
