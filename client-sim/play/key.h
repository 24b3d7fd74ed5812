#pragma once

#include <cstdint>

namespace kakomi::play {

// The first four are numbered as Direction is.
enum class Key : uint8_t { kUp = 1, kRight, kDown, kLeft, kStart, kNextPlayer, kQuit, kOther };

}  // namespace kakomi::play
