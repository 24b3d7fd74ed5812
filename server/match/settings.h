#pragma once

#include <absl/status/status.h>

#include "kakomi/v1/state.pb.h"

namespace kakomi {

inline constexpr int kMaxTickRate = 120;
inline constexpr int kMaxMatchSeconds = 24 * 60 * 60;

// Loop rules, 16 seats, 10 ticks a second, three minutes.
v1::Settings DefaultSettings();

// Sets the tick rate, and with it the countdown of 3 s and the respawn delay of 2 s.
void SetTickRate(uint32_t tick_rate, v1::Settings& settings);

// Checks the numbers. The error names the first that is out of range.
absl::Status CheckSettings(const v1::Settings& settings);

}  // namespace kakomi
