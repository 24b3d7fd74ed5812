#include "kakomi/bots/home_tactics.h"

#include <algorithm>
#include <optional>

#include "kakomi/bots/capture_search.h"
#include "kakomi/bots/journey.h"

namespace kakomi {
namespace {

constexpr int kTicksBetweenHomeReviews = 5;
constexpr int kLongestHunt = 14;
// A hunt is worth trying even if a rival who ran for home at once would get there this much sooner.
constexpr int kHuntersLuck = 2;
constexpr int kLookAhead = 5;
constexpr float kHemmedInRate = 0.5F;

// Far enough to see where the trail began.
void SurveyToHome(const Mind& mind, const Outlook& outlook, Desk& desk) {
  const int reach = outlook.self.trail.size() + outlook.lag() + 2;
  desk.here.Survey(outlook, std::clamp(reach, mind.temperament.radius, kMaxSurveyRadius));
}

// How many steps, up to `most`, can follow `pose` within `cells`.
int RoomAfter(Pose pose, const CellMask& cells, int most) {
  int room = 0;
  for (int turns = -1; turns <= 1 && room < most; ++turns) {
    const Direction step = Rotated(pose.facing, turns);
    const Point next = Neighbour(pose.head, step);
    if (cells.Has(next)) room = std::max(room, 1 + RoomAfter({next, step}, cells, most - 1));
  }
  return room;
}

// Replaces `desk.walk` with the shortest way to the player's own ground.
bool FindWayHome(Desk& desk) {
  const Situation& here = desk.here;
  desk.walk.clear();
  const auto home = desk.aside.Spread(here.pose.head, here.Passable(), here.mine);
  if (home) desk.aside.AppendWalkTo(*home, desk.walk);
  return home.has_value();
}

// Whether a rival that it minds can get to the trail, or to what `walk` adds to it, before the
// walk's last step has been taken.
bool CanBeCutDuring(absl::Span<const Point> walk, const Mind& mind, const Situation& here) {
  const int reach = std::min(static_cast<int>(walk.size()), mind.temperament.alertness) + here.lag;
  for (const Situation::Rival& rival : here.rivals) {
    if (DistanceTo(here.trail, rival.head) <= reach) return true;
    for (const Point cell : walk.first(walk.size() - 1)) {
      if (!here.mine.Has(cell) && ManhattanDistance(cell, rival.head) <= reach) return true;
    }
  }
  return false;
}

// A quick test that spares most ticks the survey of IsNextStepRash.
bool MayBeInReach(const Mind& mind, const Outlook& outlook) {
  const Player& self = outlook.self;
  const Point next = mind.route.next_cell();
  if (outlook.view.OwnerAt(next) == self.seat) return false;
  const int reach = std::min(mind.route.left(), mind.temperament.alertness) + outlook.lag() + 1;
  for (const Player* rival : outlook.view.players()) {
    if (!outlook.IsRival(*rival)) continue;
    const int distance = ManhattanDistance(rival->head, next);
    if (distance <= 2 * reach) return true;
    if (distance > reach + self.trail.size() + outlook.lag()) continue;
    for (int entry = 0; entry < self.trail.size(); ++entry) {
      if (ManhattanDistance(rival->head, outlook.TrailCell(self, entry)) <= reach) return true;
    }
  }
  return false;
}

// Whether the route's next step would leave the player too far out to run home in time.
bool IsNextStepRash(const Mind& mind, const Outlook& outlook, Desk& desk) {
  SurveyToHome(mind, outlook, desk);
  desk.here.Step(mind.route.ahead().front());
  if (desk.here.trail.empty()) return false;
  return !FindWayHome(desk) || CanBeCutDuring(desk.walk, mind, desk.here);
}

void RunForHome(Mind& mind, Desk& desk) {
  const Situation& here = desk.here;
  if (here.trail.empty() || !FindWayHome(desk)) {
    const Direction step = SafestStep(here, mind.random);
    desk.walk.clear();
    if (step != Direction::kNone) desk.walk.push_back(Neighbour(here.pose.head, step));
  }
  mind.Follow(Route::Purpose::kFlight, here, desk.walk);
}

// The fewest steps, up to `most`, in which `rival` could be back on its own ground.
int StepsToHomeOf(const Player& rival, const Outlook& outlook, int most) {
  for (int steps = 1; steps < most; ++steps) {
    for (int x = -steps; x <= steps; ++x) {
      for (const int y : {steps - std::abs(x), std::abs(x) - steps}) {
        const Point cell{rival.head.x + x, rival.head.y + y};
        if (outlook.info.arena->IsFloor(cell) && outlook.view.OwnerAt(cell) == rival.seat) {
          return steps;
        }
      }
    }
  }
  return most;
}

// A quick test that spares most ticks the survey of Hunt.
bool MayBePrey(const Player& rival, const Outlook& outlook) {
  if (!outlook.IsRival(rival)) return false;
  int distance = kLongestHunt + 1;
  for (int entry = 0; entry < rival.trail.size() - 1; ++entry) {
    distance =
        std::min(distance, ManhattanDistance(outlook.TrailCell(rival, entry), outlook.pose.head));
  }
  const int needed = distance + outlook.lag() - kHuntersLuck;
  return distance <= kLongestHunt && StepsToHomeOf(rival, outlook, needed) >= needed;
}

// Goes for a trail that it can reach before that rival is home, and before anyone reaches its own.
bool Hunt(Mind& mind, const Outlook& outlook, Desk& desk) {
  for (const Player* rival : outlook.view.players()) {
    if (!MayBePrey(*rival, outlook)) continue;
    SurveyToHome(mind, outlook, desk);
    const Situation& here = desk.here;
    CellMask prey;
    for (int entry = 0; entry < rival->trail.size() - 1; ++entry) {
      prey.Add(here.ToLocal(outlook.TrailCell(*rival, entry)));
    }
    const auto target = desk.aside.Spread(here.pose.head, here.Passable(), prey);
    if (!target) continue;
    desk.walk.clear();
    desk.aside.AppendWalkTo(*target, desk.walk);
    const int steps = static_cast<int>(desk.walk.size());
    const int head_start = StepsToHomeOf(*rival, outlook, steps + here.lag);
    if (steps > kLongestHunt || steps + here.lag > head_start + kHuntersLuck) continue;
    if (CanBeCutDuring(desk.walk, mind, here)) continue;
    mind.Follow(Route::Purpose::kStrike, here, desk.walk);
    // One that is sure to succeed needs no way back, since the rival will be gone.
    if (steps + here.lag <= head_start || !IsNextStepRash(mind, outlook, desk)) return true;
    mind.route.Clear();
  }
  return false;
}

// A journey crosses only the player's own ground, and a capture must still end on it.
bool StillHolds(const Route& route, const Outlook& outlook) {
  const auto is_mine = [&](Point cell) { return outlook.view.OwnerAt(cell) == outlook.self.seat; };
  if (route.purpose() != Route::Purpose::kJourney) return is_mine(route.end());
  return is_mine(route.next_cell()) && route.ahead().front() != Opposite(outlook.pose.facing);
}

void PlanHomeRoute(Mind& mind, const Outlook& outlook, Desk& desk) {
  if (mind.usual_rate < kHemmedInRate && mind.usual_rate > 0 && mind.random.OneIn(4)) {
    // The only way out and back may be by two narrow doors and the rooms between them.
    desk.here.Survey(outlook, kMaxSurveyRadius);
  } else {
    SurveyToHome(mind, outlook, desk);
  }
  CaptureSearch search(mind, desk);
  if (search.IsPoor() && desk.here.trail.empty() && Travel(mind, outlook)) {
    const bool has_way_on = desk.here.floor.Has(desk.here.ToLocal(mind.route.next_cell()));
    if (has_way_on && StillHolds(mind.route, outlook)) return;
    mind.route.Clear();
  }
  if (search.best().steps > 0) {
    search.Adopt();
  } else if (mind.route.done()) {
    RunForHome(mind, desk);
  }
}

}  // namespace

Direction SafestStep(const Situation& here, Random& random) {
  const CellMask passable = here.floor & ~here.on_trail;
  const CellMask home = passable & here.mine;
  Direction safest = Direction::kNone;
  int best = -1;
  const Direction first = kDirections[random.Below(4)];
  for (int turns = 0; turns < 4; ++turns) {
    const Direction step = Rotated(first, turns);
    const Pose next{Neighbour(here.pose.head, step), step};
    if (step == Opposite(here.pose.facing) || !passable.Has(next.head)) continue;
    int clearance = kLookAhead;
    for (const Situation::Rival& rival : here.rivals) {
      clearance = std::min(clearance, ManhattanDistance(rival.head, next.head));
    }
    int merit = RoomAfter(next, passable, kLookAhead) == kLookAhead ? 1000 : 0;
    if (home.Has(next.head)) merit += 100 + 10 * RoomAfter(next, home, kLookAhead);
    if (merit + clearance > best) {
      best = merit + clearance;
      safest = step;
    }
  }
  return safest;
}

void ReviewHomeRoute(Mind& mind, const Outlook& outlook) {
  const Temperament& temperament = mind.temperament;
  Route& route = mind.route;
  Desk& desk = Desk::OfThisThread();
  if (route.purpose() == Route::Purpose::kCapture && route.done()) mind.NoteClosedLoop();
  // A hunt is decided anew on every tick.
  if (route.done() || route.purpose() == Route::Purpose::kStrike || !StillHolds(route, outlook)) {
    route.Clear();
  }
  if (temperament.fierce && Hunt(mind, outlook, desk)) return;
  if (route.purpose() == Route::Purpose::kFlight) return;

  if (route.done() || IsTimeToLookRound(mind) ||
      (temperament.watchful && route.purpose() == Route::Purpose::kCapture &&
       route.taken() >= kTicksBetweenHomeReviews && outlook.HasRivalWithin(temperament.radius))) {
    PlanHomeRoute(mind, outlook, desk);
  }
  if (route.purpose() == Route::Purpose::kCapture && MayBeInReach(mind, outlook) &&
      IsNextStepRash(mind, outlook, desk)) {
    mind.NoteSpoiledLoop();
    SurveyToHome(mind, outlook, desk);
    RunForHome(mind, desk);
  }
}

}  // namespace kakomi
