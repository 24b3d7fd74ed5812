#pragma once

#include <absl/status/status.h>

#include "kakomi/play/play_options.h"

namespace kakomi::play {

// Plays until the player quits. An error with the code kInvalidArgument is one of usage.
absl::Status RunPlay(const PlayOptions& options);

}  // namespace kakomi::play
