#include "kakomi/rules/player.h"

#include "kakomi/rules/hash_terms.h"

namespace kakomi {

uint32_t HashOf(const Player& player, GridSize size) {
  const uint32_t head = player.alive ? size.CellAt(player.head) + 1 : 0;
  return Mix(Mix(Mix(OwnerTerm(player.seat) + head) + player.trail.hash()) + player.score);
}

}  // namespace kakomi
