#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "kakomi/match/match.h"

namespace kakomi::testing {

// A quick match of any size: a short countdown and respawn delay, and a random trail length.
v1::MatchSetup RandomSetup(const std::string& rules, uint32_t seats, Random& random);

// The next heading of one who mostly turns right, and so closes many loops.
Direction Wander(Direction facing, Random& random);

// Valid inputs for the next tick: arrivals, leavers, lost connections, pauses and wandering.
v1::TickInputs RandomInputs(const Match& match, Random& random);

}  // namespace kakomi::testing
