#include <gmock/gmock.h>

#include <algorithm>

#include "tests/client/stage.h"

namespace kakomi::client {
namespace {

struct LeadRecorder : Observer {
  void OnTurnApplied(Duration lead) override { leads.push_back(lead); }

  Duration Median() {
    std::sort(leads.begin(), leads.end());
    return leads.at(leads.size() / 2);
  }

  std::vector<Duration> leads;
};

Scene WithBrain(const std::string& name, Scene scene = {}) {
  scene.options.make_brain = [name] { return *MakeBrain(name, 1); };
  return scene;
}

class Aiming : public ::testing::TestWithParam<int> {};

TEST_P(Aiming, ADistantBotTurnsOnTimeWithLittleLeadAndStillCaptures) {
  const int rate = GetParam();
  LeadRecorder recorder;
  Stage stage(WithBrain("squares", {.observer = &recorder,
                                    .settings = Scene::Quick(rate),
                                    .round_trip = milliseconds(150),
                                    .jitter = milliseconds(20)}));
  stage.Run(seconds(1500) / rate);
  stage.client().DismissBrain();
  stage.Run(seconds(1));
  const ClientStats& stats = stage.client().stats();
  EXPECT_GE(100 * stats.turns_on_time, 99 * stats.turns_sent);
  EXPECT_LT(recorder.Median(), milliseconds(150 + 1500 / rate));
  EXPECT_GT(stats.captures, 40);
}

INSTANTIATE_TEST_SUITE_P(TickRates, Aiming, ::testing::Values(10, 20, 30, 60));

TEST(Pilot, NearTheServerSteersTheVeryNextTickAndSendsOnlyChanges) {
  LeadRecorder recorder;
  Stage stage(WithBrain("squares", {.observer = &recorder, .round_trip = milliseconds(2)}));
  stage.Run(seconds(20));
  EXPECT_EQ(recorder.Median(), milliseconds(100));
  v1::Direction last = v1::DIRECTION_UNSPECIFIED;
  for (const v1::ClientMessage& message : stage.received()) {
    if (!message.has_turn()) continue;
    EXPECT_NE(message.turn().direction(), last);
    last = message.turn().direction();
  }
  EXPECT_EQ(stage.CountReceived(v1::ClientMessage::kPing), 0);
}

TEST(Pilot, FollowsALatencyThatRisesAndFalls) {
  LeadRecorder recorder;
  Stage stage(WithBrain("squares", {.observer = &recorder, .round_trip = milliseconds(20)}));
  stage.Run(seconds(10));
  stage.SetRoundTrip(milliseconds(330));
  stage.Run(seconds(10));
  const ClientStats before = stage.client().stats();
  stage.Run(seconds(10));
  const ClientStats& after = stage.client().stats();
  EXPECT_GE(after.turns_on_time - before.turns_on_time + 1, after.turns_sent - before.turns_sent);
  EXPECT_GT(after.captures, before.captures);

  stage.SetRoundTrip(milliseconds(20));
  stage.Run(seconds(30));
  EXPECT_EQ(recorder.leads.back(), milliseconds(100));
}

// Says where the head will be when its step is taken, going by the committed steps.
class Forecaster : public Brain {
 public:
  explicit Forecaster(std::vector<std::pair<Tick, Point>>& forecasts) : forecasts_(forecasts) {}

  Direction Decide(const View& view, SeatId self, absl::Span<const Direction> committed) override {
    Point head = view.FindPlayer(self)->head;
    for (const Direction step : committed) {
      if (view.info().arena->IsFloor(Neighbour(head, step))) head = Neighbour(head, step);
    }
    forecasts_.emplace_back(view.tick() + committed.size(), head);
    return kDirections[random_.Below(4)];
  }

 private:
  std::vector<std::pair<Tick, Point>>& forecasts_;
  Random random_{3};
};

TEST(Pilot, CommittedStepsComeTrueAndEachTickIsDecidedOnce) {
  std::vector<std::pair<Tick, Point>> forecasts;
  Scene scene{.round_trip = milliseconds(250), .jitter = milliseconds(20)};
  scene.options.make_brain = [&] { return std::make_unique<Forecaster>(forecasts); };
  Stage stage(scene);
  std::vector<Point> heads;
  while (stage.match().tick() < 200) {
    stage.Run(milliseconds(50));
    heads.resize(stage.match().tick() + 1, stage.match().board().world.player(1).head);
  }
  ASSERT_GT(forecasts.size(), 180);
  for (size_t i = 1; i < 180; ++i) {
    EXPECT_EQ(forecasts[i].first, forecasts[i - 1].first + 1);
    EXPECT_EQ(forecasts[i].second, heads[forecasts[i].first]) << "tick " << forecasts[i].first;
  }
}

TEST(Pilot, ABrainThatNeverTurnsIsNotTakenForAnIdler) {
  struct Stubborn : Brain {
    Direction Decide(const View&, SeatId, absl::Span<const Direction>) override {
      return Direction::kUp;
    }
  };
  Scene scene;
  scene.options.make_brain = [] { return std::make_unique<Stubborn>(); };
  Stage stage(scene);
  stage.Run(seconds(50));
  EXPECT_EQ(stage.CountReceived(v1::ClientMessage::kTurn), 3);
}

TEST(Pilot, WaitsOutAMatchThatItCameTooLateForAndPlaysTheNext) {
  Scene scene = WithBrain("squares", {.players = {}});
  scene.settings.set_match_seconds(10);
  Stage stage(scene);
  stage.Run(seconds(5));
  EXPECT_EQ(stage.client().self(), nullptr);
  stage.Run(seconds(20));
  EXPECT_TRUE(stage.client().match_over());
  EXPECT_EQ(stage.client().stats().turns_sent, 0);

  stage.OpenMatch({"Ada"});
  stage.Run(seconds(12));
  const ClientStats& stats = stage.client().stats();
  EXPECT_GT(stats.captures, 0);
  EXPECT_EQ(stats.turns_on_time, stats.turns_sent);
  EXPECT_EQ(stats.ticks_missed, 0);
  EXPECT_EQ(stage.dials().size(), 1);
}

TEST(Steering, TwoQuickTurnsNameConsecutiveTicks) {
  Stage stage({.round_trip = milliseconds(150)});
  stage.Run(seconds(2));
  stage.client().Turn(Direction::kUp, stage.now());
  stage.client().Turn(Direction::kLeft, stage.now());
  stage.Run(seconds(1));
  const auto& received = stage.received();
  EXPECT_EQ(received.back().turn().tick(), received[received.size() - 2].turn().tick() + 1);
  EXPECT_EQ(stage.client().stats().turns_on_time, 2);
}

}  // namespace
}  // namespace kakomi::client
