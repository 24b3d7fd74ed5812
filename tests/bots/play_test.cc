#include <gmock/gmock.h>

#include <tuple>

#include "kakomi/bots/shared_graph.h"
#include "tests/bots/games.h"

namespace kakomi::testing {
namespace {

const std::vector<std::string> kEveryBrain = {"random",   "easy",     "hard",
                                              "cautious", "homebody", "squares"};

TEST(MakeBrain, ListsTheNamesForAnUnknownOne) {
  EXPECT_EQ(MakeBrain("hrad", 1).status().message(),
            "unknown bot \"hrad\"; choose from random, easy, hard, cautious, homebody, squares");
}

TEST(PrepareBots, BuildsOneGraphForEachArena) {
  const auto small = ArenaNamed("8x8");
  const auto large = ArenaNamed("9x9");
  PrepareBots(small);
  const NavGraph* graph = &SharedGraphOf(small);
  EXPECT_EQ(SharedGraphOf(large).size(), large->size());
  EXPECT_EQ(&SharedGraphOf(small), graph);
  EXPECT_EQ(small.use_count(), 1);
}

class Play : public ::testing::TestWithParam<std::tuple<const char*, int>> {
 protected:
  static Series Between(std::vector<std::string> bots, std::shared_ptr<const Arena> arena,
                        int seconds) {
    Series series = SeriesOf(std::move(bots), std::move(arena), std::get<0>(GetParam()), seconds);
    series.latency_ticks = std::get<1>(GetParam());
    return series;
  }
};
INSTANTIATE_TEST_SUITE_P(RulesAndLatency, Play,
                         ::testing::Combine(::testing::Values("loop", "home"),
                                            ::testing::Values(0, 1, 4)));

TEST_P(Play, EachLevelBeatsTheOneBelow) {
  const std::vector<std::vector<std::string>> pairs = {
      {"hard", "easy"}, {"easy", "random"}, {"hard", "homebody"}};
  for (const std::vector<std::string>& pair : pairs) {
    const Series series = Between(pair, ArenaNamed("64x64"), 60);
    for (int number = 0; number < 2; ++number) {
      EXPECT_EQ(PlayGame(series, number)[1].place, 1) << pair[0] << " against " << pair[1];
    }
  }
}

TEST_P(Play, TheSameSeedPlaysTheSameGameBesideAnother) {
  const Series series = Between(kEveryBrain, ArenaNamed("courtyard"), 20);
  const auto alone = StartGame(series);
  StepGame(*alone, 200);
  const auto again = StartGame(series);
  const auto other = StartGame(series, 1);
  for (int tick = 0; tick < 200; ++tick) {
    StepGame(*other);
    StepGame(*again);
  }
  EXPECT_EQ(again->match().Hash(), alone->match().Hash());
  EXPECT_NE(other->match().Hash(), alone->match().Hash());
}

TEST_P(Play, EveryEasyBotOfAWindowedCrowdCaptures) {
  const Series series = Between(std::vector<std::string>(100, "easy"), ArenaNamed("256x256"), 30);
  ASSERT_TRUE(StartGame(series)->match().board().is_windowed());
  for (const Finish& finish : PlayGame(series)) EXPECT_GE(finish.captures, 2U);
}

TEST_P(Play, APlannerAloneIsNeverOut) {
  for (const char* name : {"easy", "hard", "cautious"}) {
    const Series series = Between({name}, ArenaNamed("citadel"), 100);
    const auto game = StartGame(series);
    while (!game->match().ended()) {
      StepGame(*game);
      ASSERT_TRUE(game->match().board().world.player(1).alive) << name;
    }
  }
}

TEST_P(Play, NoMapIsTooSmallForABrain) {
  for (const char* picture : {".", "..", ".. ..", "......... ########.", "... .#. ..."}) {
    const auto game_series = Between(kEveryBrain, ArenaDrawn(picture), 10);
    const auto game = StartGame(game_series);
    StepGame(*game, 100);
    EXPECT_TRUE(game->match().ended()) << picture;
  }
}

TEST(Planners, FitTheirLoopsToAnyTrailLength) {
  for (const int trail_length : {kMinTrailLength, 13, kMaxTrailLength}) {
    for (const char* name : {"easy", "hard"}) {
      Series series = SeriesOf({name}, ArenaNamed("64x64"), "loop", 30);
      series.settings.set_trail_length(trail_length);
      const auto game = StartGame(series);
      StepGame(*game, 300);
      EXPECT_GT(game->match().board().world.player(1).score, 100U) << name << ' ' << trail_length;
    }
  }
}

TEST(Planners, KeepTheirPlanThroughACountdown) {
  Series series = SeriesOf({"easy"}, ArenaNamed("64x64"), "loop", 10);
  series.settings.set_countdown_ticks(30);
  const auto game = StartGame(series);
  StepGame(*game, 2);
  while (game->match().phase() == v1::PHASE_COUNTDOWN) {
    StepGame(*game);
    EXPECT_EQ(game->latest_inputs().turns_size(), 0);
  }
}

}  // namespace
}  // namespace kakomi::testing
