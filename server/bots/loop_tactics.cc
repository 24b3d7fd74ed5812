#include "kakomi/bots/loop_tactics.h"

#include <algorithm>
#include <optional>

#include "kakomi/bots/capture_search.h"
#include "kakomi/bots/journey.h"

namespace kakomi {
namespace {

constexpr int kTicksBetweenLoopReviews = 4;
constexpr int kEscapeMargin = 4;
constexpr int kLongestStrike = 16;

bool HasBeenCut(const Mind& mind, const Outlook& outlook) {
  const Route& route = mind.route;
  return route.purpose() == Route::Purpose::kCapture && !route.done() &&
         outlook.self.trail.size() + outlook.lag() + route.left() <= mind.loop_length;
}

bool IsAboutToCrash(const Route& route, const Outlook& outlook) {
  for (const Player* rival : outlook.view.players()) {
    if (!outlook.IsRival(*rival)) continue;
    const Point next = Extrapolated(*rival, outlook.lag() + 1);
    const bool swaps =
        next == outlook.pose.head && Extrapolated(*rival, outlook.lag()) == route.next_cell();
    if (swaps || next == route.next_cell()) return true;
  }
  return false;
}

// If `rival` can soon close a loop round the head: the nearest cell at which to cut that loop.
//
// The head is inside if a ray from it to the right crosses the loop an odd number of times. The
// part still to be walked is taken to have one corner, on either side.
std::optional<Point> FindWayOutOf(const Player& rival, const Outlook& outlook) {
  const Point head = outlook.pose.head;
  const auto crosses = [&](int x, int from_y, int to_y) {
    return x > head.x && (from_y <= head.y) != (to_y <= head.y);
  };
  Point nearest = rival.head;
  Point newer = rival.head;
  bool odd = false;
  for (int entry = rival.trail.size() - 2; entry >= 0; --entry) {
    const Point cell = outlook.TrailCell(rival, entry);
    odd = odd != crosses(cell.x, cell.y, newer.y);
    newer = cell;
    if (nearest == rival.head || ManhattanDistance(cell, head) < ManhattanDistance(nearest, head)) {
      nearest = cell;
    }
    const int gap = ManhattanDistance(cell, rival.head);
    if (gap - outlook.lag() > ManhattanDistance(nearest, head) + kEscapeMargin) continue;
    if (odd != crosses(cell.x, cell.y, rival.head.y) &&
        odd != crosses(rival.head.x, cell.y, rival.head.y)) {
      return nearest;
    }
  }
  return std::nullopt;
}

std::optional<Point> FindWayOut(const Outlook& outlook) {
  for (const Player* rival : outlook.view.players()) {
    if (!outlook.IsRival(*rival)) continue;
    if (ManhattanDistance(rival->head, outlook.pose.head) > rival->trail.size()) continue;
    if (const std::optional<Point> cell = FindWayOutOf(*rival, outlook)) return cell;
  }
  return std::nullopt;
}

bool Escape(Point way_out, Mind& mind, Desk& desk) {
  const Situation& here = desk.here;
  CellMask goal;
  goal.Add(here.ToLocal(way_out));
  const auto reached = desk.aside.Spread(here.pose.head, here.floor & ~here.forbidden, goal);
  if (!reached) return false;
  desk.walk.clear();
  desk.aside.AppendWalkTo(*reached, desk.walk);
  mind.Follow(Route::Purpose::kFlight, here, desk.walk);
  return true;
}

// Cuts a rival's trail if that costs the rival more than the detour costs at `own_rate`.
bool StrikeLoop(float own_rate, Mind& mind, const Outlook& outlook, Desk& desk) {
  const Situation& here = desk.here;
  std::optional<Point> target;
  float best_profit = 0;
  for (const Situation::Rival& rival : here.rivals) {
    const int length = rival.player->trail.size();
    // A square loop wins a sixteenth of its length for each step.
    const float worth_of_entry = static_cast<float>(length) / 12 / here.rivals.size();
    for (int entry = 0; entry < length - 2; ++entry) {
      const Point cell = here.ToLocal(outlook.TrailCell(*rival.player, entry));
      if (!desk.from_head.Reaches(cell)) continue;
      const int steps = desk.from_head.StepsTo(cell);
      if (steps == 0 || steps > kLongestStrike) continue;
      const Point oldest = outlook.TrailCell(*rival.player, 0);
      if (steps + here.lag > ManhattanDistance(oldest, rival.player->head)) continue;
      const float profit =
          worth_of_entry * static_cast<float>(entry + 1) - 2 * own_rate * static_cast<float>(steps);
      if (profit > best_profit) {
        best_profit = profit;
        target = cell;
      }
    }
  }
  if (!target) return false;
  desk.walk.clear();
  desk.from_head.AppendWalkTo(*target, desk.walk);
  mind.Follow(Route::Purpose::kStrike, here, desk.walk);
  return true;
}

}  // namespace

void ReviewLoopRoute(Mind& mind, const Outlook& outlook) {
  const Temperament& temperament = mind.temperament;
  Route& route = mind.route;
  if (HasBeenCut(mind, outlook)) {
    mind.NoteSpoiledLoop();
    route.Clear();
  } else if (route.purpose() == Route::Purpose::kCapture && route.done()) {
    mind.NoteClosedLoop();
    route.Clear();
  }

  std::optional<Point> way_out;
  bool review = route.done() || IsTimeToLookRound(mind);
  if (temperament.watchful) {
    way_out = FindWayOut(outlook);
    if (!route.done() && IsAboutToCrash(route, outlook)) route.Clear();
    if (way_out && route.purpose() == Route::Purpose::kFlight && !route.done()) return;
    review =
        review || route.done() || way_out ||
        (route.taken() >= kTicksBetweenLoopReviews && route.purpose() != Route::Purpose::kJourney &&
         outlook.HasRivalWithin(temperament.radius));
  }
  if (!review) return;

  Desk& desk = Desk::OfThisThread();
  desk.here.Survey(outlook, temperament.radius);
  if (way_out && Escape(*way_out, mind, desk)) return;
  CaptureSearch search(mind, desk);
  if (temperament.fierce && StrikeLoop(search.best().rate, mind, outlook, desk)) return;
  if (search.IsPoor() && Travel(mind, outlook)) return;
  if (search.best().steps > 0) search.Adopt();
}

}  // namespace kakomi
