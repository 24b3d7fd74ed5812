#include "kakomi/bots/journey.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "kakomi/bots/shared_graph.h"
#include "kakomi/nav/path_finder.h"

namespace kakomi {
namespace {

constexpr int kStepsBetweenLooks = 10;
// The longer it goes without a capture, the less it asks of the next.
constexpr float kPatience = 0.85F;
constexpr int kProbeSpacing = 3;
constexpr int kNearEnough = 40;

// How many of nine cells around `centre` are there to be won.
int PromiseOf(const Outlook& outlook, Point centre) {
  int promise = 0;
  for (int y = -kProbeSpacing; y <= kProbeSpacing; y += kProbeSpacing) {
    for (int x = -kProbeSpacing; x <= kProbeSpacing; x += kProbeSpacing) {
      const Point cell{centre.x + x, centre.y + y};
      if (outlook.info.arena->IsFloor(cell) && outlook.view.OwnerAt(cell) != outlook.self.seat) {
        ++promise;
      }
    }
  }
  return promise;
}

// Anywhere on the map, or as often at a distance that does not grow with it.
Point DrawPlace(Mind& mind, const Outlook& outlook) {
  const Arena& arena = *outlook.info.arena;
  if (mind.random.OneIn(2)) return arena.NthFloorCell(mind.random.Below(arena.floor_cells()));
  const int reach = mind.temperament.radius << (1 + mind.random.Below(3));
  const auto offset = [&] { return static_cast<int>(mind.random.Below(2 * reach + 1)) - reach; };
  const int x = outlook.pose.head.x + offset();
  return {x, outlook.pose.head.y + offset()};
}

std::optional<Point> ChooseGoal(Mind& mind, const Outlook& outlook) {
  std::optional<Point> goal;
  float best = 0;
  for (int i = 0; i < 4 * mind.temperament.guesses; ++i) {
    const Point place = DrawPlace(mind, outlook);
    const int distance = ManhattanDistance(place, outlook.pose.head);
    if (distance < kStepsBetweenLooks || !outlook.info.arena->IsFloor(place)) continue;
    const int promise = PromiseOf(outlook, place);
    const float appeal =
        static_cast<float>(promise * promise) / static_cast<float>(distance + kNearEnough);
    if (appeal > best) {
      best = appeal;
      goal = place;
    }
  }
  return goal;
}

}  // namespace

bool Travel(Mind& mind, const Outlook& outlook) {
  mind.usual_rate *= kPatience;
  if (mind.route.purpose() == Route::Purpose::kJourney && !mind.route.done()) return true;
  const std::optional<Point> goal = ChooseGoal(mind, outlook);
  if (!goal) return false;

  thread_local PathFinder finder;
  thread_local std::vector<Direction> steps;
  const NavGraph& graph = SharedGraphOf(outlook.info.arena);
  steps.reserve(Route::kMaxSteps);
  steps.clear();
  // Out of budget, the path still leads as near as the search came.
  AppendSteps(graph, finder.Find(graph, outlook.pose.head, *goal, mind.temperament.path_budget),
              steps, Route::kMaxSteps);
  if (steps.empty()) return false;
  mind.route.Start(Route::Purpose::kJourney, outlook.pose.head);
  for (const Direction step : steps) mind.route.Append(step);
  return true;
}

bool IsTimeToLookRound(const Mind& mind) {
  return mind.route.purpose() == Route::Purpose::kJourney &&
         mind.route.taken() % kStepsBetweenLooks == 0;
}

}  // namespace kakomi
