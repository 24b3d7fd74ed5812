#pragma once

#include <absl/types/span.h>

#include <memory>

#include "kakomi/grid/arena.h"
#include "kakomi/rules/player.h"
#include "kakomi/rules/rule_set.h"

namespace kakomi {

// How far from its head, along each axis, a client of a windowed match is sure to see.
inline constexpr int kSightRadius = 24;

// What does not change during a match.
struct GameInfo {
  std::shared_ptr<const Arena> arena;
  CaptureStyle style = CaptureStyle::kLoop;
  int trail_length = kDefaultTrailLength;
  int tick_rate = 10;
  int seats = 0;
};

// What one client can see of a match. A mirror is one, and the server gives its bots another.
class View {
 public:
  virtual ~View() = default;

  virtual const GameInfo& info() const = 0;
  virtual Tick tick() const = 0;
  // Running ticks still to come; 0 in an endless match.
  virtual Tick ticks_left() const = 0;

  // The players in sight, alive or not, in order of seat. Their trails are whole.
  virtual absl::Span<const Player* const> players() const = 0;
  // Null if the seat is empty or out of sight.
  virtual const Player* FindPlayer(SeatId seat) const = 0;
  // For a point on the map. A cell out of sight looks unowned.
  virtual SeatId OwnerAt(Point point) const = 0;
};

}  // namespace kakomi
