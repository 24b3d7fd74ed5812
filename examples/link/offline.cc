// The rules and the navigation with no server: walks round a rectangle, and wins it.

#include <iostream>
#include <vector>

#include "kakomi/nav/load_arena.h"
#include "kakomi/nav/path_finder.h"
#include "kakomi/rules/loop_rules.h"

int main() {
  kakomi::MapRequest request;
  request.map = "20x10";  // Or a file, or a built-in name.
  const auto arena = kakomi::LoadArena(request);
  if (!arena.ok()) {
    std::cerr << arena.status().message() << "\n";
    return 1;
  }

  const kakomi::NavGraph graph(**arena);
  const std::vector<kakomi::Point> corners = {{2, 2}, {9, 2}, {9, 6}, {2, 6}, {2, 2}};
  kakomi::PathFinder finder;
  std::vector<kakomi::Direction> steps;
  for (size_t i = 1; i < corners.size(); ++i) {
    kakomi::AppendSteps(graph, finder.Find(graph, corners[i - 1], corners[i]), steps);
  }

  constexpr kakomi::SeatId kSeat = 1;
  kakomi::World world(*arena, /*seats=*/1);
  const auto rules = kakomi::LoopRuleSet().create({});
  world.Place(kSeat, corners.front());
  rules->Spawn(world, kSeat);
  for (const kakomi::Direction step : steps) {
    world.BeginTick();
    world.Steer(kSeat, step);
    rules->Advance(world);
  }
  std::cout << "won " << world.player(kSeat).score << " cells in " << steps.size() << " steps\n";
}
