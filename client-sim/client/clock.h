#pragma once

#include <chrono>

namespace kakomi::client {

// The core never reads this clock. It is handed the time, which may as well be made up.
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

inline constexpr Time kNever = Time::max();

}  // namespace kakomi::client
