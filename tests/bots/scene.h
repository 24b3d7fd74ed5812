#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kakomi/bots/brain.h"
#include "kakomi/sync/board_view.h"

namespace kakomi::testing {

// A board set up by hand, on which a brain in seat 1 meets a rival in seat 2 who follows a script.
class Scene {
 public:
  Scene(std::shared_ptr<const Arena> arena, const std::string& rules);

  // Spawns a player and walks it along `moves`, while the other stands still.
  void Put(SeatId seat, Point start, const std::string& moves = "");
  void Give(SeatId seat, Box cells);

  // One tick for each of the rival's moves; '.' stands still. Returns the brain's moves.
  std::string Play(Brain& brain, const std::string& rival_moves);
  void Tick(Direction own, Direction rival);

  const View& view();
  const World& world() const { return board_.world; }
  const Player& self() const { return board_.world.player(1); }
  const Player& rival() const { return board_.world.player(2); }
  int cuts_made() const { return cuts_made_; }
  std::string Picture() const;

 private:
  Board board_;
  std::unique_ptr<Rules> rules_;
  Sight sight_;
  std::unique_ptr<BoardView> view_;
  int cuts_made_ = 0;
};

// "R3D2" is "RRRDD".
std::string Moves(const std::string& short_form);
Direction DirectionOfLetter(char letter);

}  // namespace kakomi::testing
