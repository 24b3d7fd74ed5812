#pragma once

#include <absl/status/statusor.h>

#include "kakomi/load/load_options.h"

namespace kakomi::load {

// Runs a load test or a ramp, prints its results, and returns whether it passed. An error with the
// code kInvalidArgument is one of usage.
absl::StatusOr<bool> RunLoad(const LoadOptions& options);

}  // namespace kakomi::load
