#include "kakomi/bots/planning_brains.h"

#include "kakomi/bots/home_tactics.h"
#include "kakomi/bots/loop_tactics.h"

namespace kakomi {
namespace {

class PlanningBrain final : public Brain {
 public:
  PlanningBrain(const Temperament& temperament, uint64_t seed) : mind_(temperament, seed) {}

  Direction Decide(const View& view, SeatId self, absl::Span<const Direction> committed) override {
    const Outlook outlook(view, self, committed);
    Route& route = mind_.route;
    route.Locate(outlook.pose.head);
    if (outlook.info.style == CaptureStyle::kHome) {
      ReviewHomeRoute(mind_, outlook);
    } else {
      ReviewLoopRoute(mind_, outlook);
    }
    if (route.done()) {
      return StepOnFloor(*outlook.info.arena, outlook.pose, outlook.pose.facing, mind_.random);
    }
    mind_.invested = route.purpose() == Route::Purpose::kJourney ? 0 : mind_.invested + 1;
    return route.Take();
  }

 private:
  Mind mind_;
};

class HomebodyBrain final : public Brain {
 public:
  explicit HomebodyBrain(uint64_t seed) : settler_(kCautious, seed), random_(seed) {}

  Direction Decide(const View& view, SeatId self, absl::Span<const Direction> committed) override {
    const Outlook outlook(view, self, committed);
    if (outlook.self.facing == Direction::kNone) starting_score_ = outlook.self.score;
    if (outlook.self.score > starting_score_) {
      Situation& here = Desk::OfThisThread().here;
      here.Survey(outlook, kCautious.radius);
      const Direction step = SafestStep(here, random_);
      if (step != Direction::kNone && here.mine.Has(Neighbour(here.pose.head, step))) return step;
    }
    return settler_.Decide(view, self, committed);
  }

 private:
  PlanningBrain settler_;
  Random random_;
  uint32_t starting_score_ = 0;
};

}  // namespace

std::unique_ptr<Brain> MakePlanningBrain(const Temperament& temperament, uint64_t seed) {
  return std::make_unique<PlanningBrain>(temperament, seed);
}

std::unique_ptr<Brain> MakeHomebodyBrain(uint64_t seed) {
  return std::make_unique<HomebodyBrain>(seed);
}

}  // namespace kakomi
