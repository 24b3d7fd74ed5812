#include "kakomi/sync/board.h"

namespace kakomi {

uint32_t HashOf(const Board& board) {
  uint32_t hash = board.world.territory().hash();
  for (const Player& player : board.world.players()) {
    if (board.seats[player.seat].occupied()) hash += HashOf(player, board.world.size());
  }
  return hash;
}

}  // namespace kakomi
