#include "kakomi/play/controls.h"

namespace kakomi::play {
namespace {

// Mashed keys would otherwise steer for long after.
constexpr int kMostTurnsUnderWay = 4;

}  // namespace

std::vector<Point> SettledSteps(const client::Client& client, client::Time now) {
  std::vector<Point> steps;
  const Mirror& mirror = client.mirror();
  if (!client.can_turn() || !client.self()->alive) return steps;
  if (mirror.status().phase() != v1::PHASE_RUNNING) return steps;
  Point head = client.self()->head;
  const Tick aim = client.steering().AimTick(now);
  for (Tick tick = mirror.tick() + 1; tick < aim; ++tick) {
    const Point next = Neighbour(head, client.steering().HeadingAt(tick));
    if (next == head || !mirror.info().arena->IsFloor(next)) continue;
    steps.push_back(head = next);
  }
  return steps;
}

bool IsWorthSending(Direction direction, const client::Client& client, client::Time now) {
  const client::Steering& steering = client.steering();
  if (!client.can_turn() || !client.self()->alive) return false;
  if (steering.turns_under_way() >= kMostTurnsUnderWay) return false;
  const Direction heading = steering.final_heading();
  if (direction == heading) return !steering.heading_known();

  const std::vector<Point> steps = SettledSteps(client, now);
  const Player& self = *client.self();
  const Point head = steps.empty() ? self.head : steps.back();
  const Arena& arena = *client.mirror().info().arena;
  if (!arena.IsFloor(Neighbour(head, heading))) return true;
  // While the match is held, turns change the heading with no step between them.
  const Direction last_step = steps.empty() ? self.facing : heading;
  return direction != Opposite(last_step);
}

}  // namespace kakomi::play
