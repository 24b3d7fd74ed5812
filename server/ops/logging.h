#pragma once

#include <absl/status/status.h>

#include "kakomi/ops/config.h"

namespace kakomi {

// Sends the log to stderr. An error is bad usage.
absl::Status SetUpLogging(const Config& config);

}  // namespace kakomi
