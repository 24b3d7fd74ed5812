#include <gtest/gtest.h>

#include "tests/bots/games.h"
#include "tests/bots/scene.h"

namespace kakomi::testing {
namespace {

// Each scene is played with several seeds, so that none passes by luck.
class Tactics : public ::testing::TestWithParam<uint64_t> {
 protected:
  static std::unique_ptr<Brain> Make(const std::string& name) {
    return MakeBrain(name, GetParam()).value();
  }
};
INSTANTIATE_TEST_SUITE_P(Seeds, Tactics, ::testing::Values(1, 2, 3, 4));

TEST_P(Tactics, HardFitsOneLoopToARoomThatIsNoRectangle) {
  Scene scene(ArenaDrawn(R"(
    ......######
    ......######
    ......######
    ..#.........
    ............
    ............
    ###.........
  )"),
              "loop");
  scene.Put(1, {0, 0});
  scene.Play(*Make("hard"), Moves(".34"));
  EXPECT_EQ(scene.self().score, scene.world().arena().floor_cells()) << scene.Picture();
}

TEST_P(Tactics, HardCutsALongTrailBesideIt) {
  Scene scene(ArenaNamed("50x50"), "loop");
  scene.Put(2, {10, 10}, Moves("R24D24L10"));
  scene.Put(1, {37, 30});
  scene.Play(*Make("hard"), Moves("L6"));
  EXPECT_GE(scene.cuts_made(), 1) << scene.Picture();
  EXPECT_LT(scene.rival().trail.size(), 30) << scene.Picture();
}

TEST_P(Tactics, HardClosesEarlyRoundARival) {
  Scene scene(ArenaNamed("50x50"), "loop");
  scene.Put(1, {10, 10}, Moves("R10D10L10U7"));
  scene.Put(2, {15, 15});
  scene.Play(*Make("hard"), Moves(".4"));
  EXPECT_FALSE(scene.rival().alive) << scene.Picture();
}

TEST_P(Tactics, WatchfulBrainsEscapeAClosingLoop) {
  for (const char* name : {"hard", "cautious"}) {
    Scene scene(ArenaNamed("40x40"), "loop");
    scene.Put(2, {5, 5}, Moves("R20D20L20U12"));
    scene.Put(1, {19, 15});
    scene.Play(*Make(name), Moves("U8"));
    EXPECT_TRUE(scene.self().alive) << name << scene.Picture();
  }
}

TEST_P(Tactics, HardDodgesAHeadOn) {
  for (const int gap : {5, 6}) {
    Scene scene(ArenaNamed("30x2"), "loop");
    scene.Put(1, {0, 0});
    scene.Put(2, {gap + 1, 0}, "L");
    scene.Play(*Make("hard"), Moves("L5"));
    EXPECT_TRUE(scene.self().alive) << scene.Picture();
  }
}

TEST_P(Tactics, PlannersWalkRoundAWallToGroundThatIsLeft) {
  BitGrid floor({120, 30}, true);
  for (int y = 0; y < 28; ++y) floor.Assign({y, 58, 62}, false);
  for (const char* rules : {"loop", "home"}) {
    for (const char* name : {"easy", "hard"}) {
      Scene scene(std::make_shared<Arena>("split", floor), rules);
      scene.Put(1, {5, 5});
      scene.Give(1, {0, 0, 100, 30});
      const uint32_t score = scene.self().score;
      scene.Play(*Make(name), Moves(".300"));
      EXPECT_GT(scene.self().score, score) << rules << ' ' << name << scene.Picture();
    }
  }
}

TEST_P(Tactics, HardHuntsARivalFarFromHome) {
  Scene scene(ArenaNamed("40x40"), "home");
  scene.Put(2, {5, 10}, Moves("R20"));
  scene.Put(1, {12, 16});
  scene.Play(*Make("hard"), Moves("R7"));
  EXPECT_FALSE(scene.rival().alive) << scene.Picture();
}

TEST_P(Tactics, WatchfulBrainsRunHomeFromAHunter) {
  for (const char* name : {"hard", "cautious"}) {
    Scene scene(ArenaNamed("40x40"), "home");
    scene.Put(1, {10, 20}, Moves("R6"));
    scene.Put(2, {13, 8});
    scene.Give(2, {0, 0, 40, 18});
    scene.Play(*Make(name), Moves("D12"));
    EXPECT_TRUE(scene.self().alive) << name << scene.Picture();
  }
}

TEST_P(Tactics, HomebodyMakesOneCaptureAndStays) {
  Scene scene(ArenaNamed("30x30"), "home");
  scene.Put(1, {15, 15});
  const auto brain = Make("homebody");
  scene.Play(*brain, Moves(".30"));
  const uint32_t score = scene.self().score;
  EXPECT_GT(score, 9U);
  for (int tick = 0; tick < 200; ++tick) {
    scene.Play(*brain, ".");
    ASSERT_TRUE(scene.self().alive && scene.self().trail.empty()) << scene.Picture();
  }
  EXPECT_EQ(scene.self().score, score);
}

TEST(Squares, MovesOnByThreeAndTurnsBackAtTheEdge) {
  Scene scene(ArenaNamed("14x10"), "loop");
  scene.Put(1, {0, 0});
  EXPECT_EQ(scene.Play(*MakeBrain("squares", 1).value(), Moves(".78")),
            Moves("R6D6L6U6 R9D6L6U6 R9D6L6U6"));

  Scene wide(ArenaNamed("22x10"), "loop");
  wide.Put(1, {14, 0});
  EXPECT_EQ(wide.Play(*MakeBrain("squares", 1).value(), Moves(".78")),
            Moves("R6D6L6U6 L9D6R6U6 L9D6R6U6"));
}

}  // namespace
}  // namespace kakomi::testing
