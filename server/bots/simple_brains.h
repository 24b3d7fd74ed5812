#pragma once

#include <cstdint>
#include <memory>

#include "kakomi/bots/brain.h"

namespace kakomi {

// Turns at random, and at walls.
std::unique_ptr<Brain> MakeRandomBrain(uint64_t seed);

// Walks squares of side 6, each 3 cells on from the last, and turns back at the map's edge.
std::unique_ptr<Brain> MakeSquaresBrain(uint64_t seed);

}  // namespace kakomi
