#include "kakomi/bots/pose.h"

namespace kakomi {

Direction StepOnFloor(const Arena& arena, Pose pose, Direction wanted, Random& random) {
  const auto is_open = [&](Direction step) {
    return step != Opposite(pose.facing) && arena.IsFloor(Neighbour(pose.head, step));
  };
  if (wanted != Direction::kNone && is_open(wanted)) return wanted;
  const Direction first = kDirections[random.Below(4)];
  for (int turns = 0; turns < 4; ++turns) {
    if (is_open(Rotated(first, turns))) return Rotated(first, turns);
  }
  return Opposite(pose.facing);
}

}  // namespace kakomi
