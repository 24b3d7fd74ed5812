#pragma once

#include <string>
#include <vector>

#include "kakomi/sync/mirror.h"

namespace kakomi::play {

// The standings of the players in a mirror, best first.
std::vector<v1::Standing> RankPlayers(const Mirror& mirror);

// Also for a player who is out of sight.
std::string NameOf(const Mirror& mirror, uint32_t seat);

// Who knocked whom out and how, as told to the player in seat `self`.
std::string Describe(const v1::Knockout& knockout, const Mirror& mirror, SeatId self);

}  // namespace kakomi::play
