#pragma once

#include <absl/status/status.h>

#include "kakomi/ops/config.h"

namespace kakomi {

// Asks the server that runs here with this config for its /healthz, so that an image needs no curl.
absl::Status AskOwnHealth(const Config& config);

}  // namespace kakomi
