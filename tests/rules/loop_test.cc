#include <array>

#include "kakomi/rules/winding.h"
#include "tests/rules/board.h"

namespace kakomi::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

const std::string kSquareOfFive = "RRRRDDDDLLLLUUUU";

// Stands still, so that `moves` end on the tick on which kSquareOfFive closes.
std::string AsTheSquareCloses(const std::string& moves) {
  return std::string(kSquareOfFive.size() - moves.size(), '.') + moves;
}

TEST(WorkedExample, TheTableHoldsFifteenCells) {
  const ScenarioRun run = Play({OpenField(10, 10), {{{2, 8}, "RUUUUURURRDDDL"}}, "loop", 15});
  EXPECT_THAT(TrailOf(run.world(), 1),
              ElementsAre(82, 83, 73, 63, 53, 43, 33, 34, 24, 25, 26, 36, 46, 56, 55));
}

TEST(WorkedExample, TwoStepsLeftWinTheLoopButNotItsTail) {
  const ScenarioRun run = Play({OpenField(10, 10), {{{2, 8}, "RUUUUURURRDDDLLL"}}, "loop", 15});
  EXPECT_THAT(run, Owns(R"(
    ..........
    ..........
    ....aaa...
    ...aaaa...
    ...aaaa...
    ...aaaa...
    ..........
    ..........
    ..........
    ..........
  )"));
  EXPECT_THAT(TrailOf(run.world(), 1), ElementsAre(53));
  EXPECT_THAT(EventsOf(run.world()), ElementsAre("a gets 15 with 12"));
}

TEST(Winding, IsFourEitherWay) {
  EXPECT_EQ(WindingSum(StepsOf("UURURRDDDLLL")), 4);
  EXPECT_EQ(WindingSum(StepsOf("DRUL")), -4);
}

TEST(Enclosure, PinwheelKeepsItsCentre) {
  EXPECT_THAT(Walk({1, 2}, "UURDRRDLDDLULLUR"), Owns(R"(
    .aa..
    .aaaa
    aaaaa
    aaaa.
    ..aa.
  )"));
}

TEST(Enclosure, TheTailsStepSeedsNothing) {
  EXPECT_THAT(Walk({0, 2}, "URULD"), Owns(R"(
    aa
    aa
    ..
  )"));
}

TEST(Enclosure, APocketOnTheOuterSideIsNotInside) {
  EXPECT_THAT(Walk({0, 0}, "RRRDLLDDRRURUURDDDDLLLLLUUUU"), Owns(R"(
    aaaaaa
    aaaaaa
    aa.aaa
    aaaaaa
    aaaaaa
  )"));
}

TEST(Enclosure, WallsInsideArePassedOver) {
  const Rows map = Picture(R"(
    .....
    .###.
    .#.#.
    .###.
    .....
  )");
  EXPECT_THAT(Play({map, {{{0, 0}, kSquareOfFive}}}), Owns(R"(
    aaaaa
    a###a
    a#a#a
    a###a
    aaaaa
  )"));
}

TEST(Enclosure, TakesWhatOthersHeld) {
  EXPECT_THAT(Play({OpenField(5, 3), {{{0, 0}, "RRDLLU"}, {{4, 1}, "......LLDRRU"}}}), Owns(R"(
    aaa..
    aabbb
    ..bbb
  )"));
}

TEST(Enclosure, OfOnesOwnGroundIsACaptureWithNoCells) {
  EXPECT_THAT(EventsOf(Walk({0, 0}, "RDLURDLU").world()), ElementsAre("a gets 0 with 4"));
}

TEST(TrailTable, TheLongestLoopIsOneShorterThanTheTable) {
  const auto score = [](int trail_length) {
    return Play({OpenField(5, 5), {{{0, 0}, kSquareOfFive}}, "loop", trail_length})
        .world()
        .player(1)
        .score;
  };
  EXPECT_EQ(score(17), 25);
  EXPECT_EQ(score(16), 0);
}

TEST(TrailTable, AUTurnLeavesTheHeadAloneAndWinsNothing) {
  const ScenarioRun run = Walk({0, 0}, "RRRL");
  EXPECT_THAT(TrailOf(run.world(), 1), ElementsAre(2));
  EXPECT_THAT(EventsOf(run.world()), IsEmpty());
}

TEST(TrailTable, AWallOrTheEdgeChangesNothing) {
  const ScenarioRun run = Play({{"...#"}, {{{0, 0}, "LRRRUD."}}});
  EXPECT_THAT(TrailOf(run.world(), 1), ElementsAre(0, 1, 2));
}

TEST(TrailTable, MarksOutlastTheWrapOfTheirStepNumber) {
  std::string moves;
  while (moves.size() < 65530) moves += "RL";
  EXPECT_EQ(Walk({0, 0}, moves + kSquareOfFive).world().player(1).score, 25);
}

TEST(LoopEvents, AHeadOnNamesTheOther) {
  EXPECT_THAT(EventsOf(Play({{"..."}, {{{0, 0}, "R"}, {{2, 0}, "L"}}}).world()),
              UnorderedElementsAre("a out: head-on by b at 1,0", "b out: head-on by a at 1,0"));
  EXPECT_THAT(EventsOf(Play({{".."}, {{{0, 0}, "R"}, {{1, 0}, "L"}}}).world()),
              UnorderedElementsAre("a out: head-on by b at 1,0", "b out: head-on by a at 0,0"));
}

TEST(LoopEvents, AHeadOnOfThreeNamesNobody) {
  EXPECT_THAT(
      EventsOf(Play({{"..."}, {{{0, 0}, "R"}, {{1, 0}, ""}, {{2, 0}, "L"}}}).world()),
      UnorderedElementsAre("a out: head-on by nobody at 1,0", "b out: head-on by nobody at 1,0",
                           "c out: head-on by nobody at 1,0"));
}

TEST(LoopEvents, ACutDropsThatEntryAndTheOlderOnes) {
  const ScenarioRun run = Play({OpenField(5, 2), {{{0, 0}, "RRRR"}, {{2, 1}, "...U"}}});
  EXPECT_THAT(TrailOf(run.world(), 1), ElementsAre(3, 4));
  EXPECT_THAT(TrailOf(run.world(), 2), ElementsAre(7, 2));
  EXPECT_THAT(EventsOf(run.world()), ElementsAre("b cut a at 2,0"));
}

TEST(LoopEvents, ACutOnTheClosingTickStopsTheCapture) {
  const ScenarioRun run =
      Play({OpenField(6, 5), {{{0, 0}, kSquareOfFive}, {{5, 2}, AsTheSquareCloses("L")}}});
  EXPECT_THAT(EventsOf(run.world()), ElementsAre("b cut a at 4,2"));
}

TEST(LoopEvents, TheOutermostLoopKnocksOutAllInsideIt) {
  const std::string outer = "RRRRRRDDDDDDLLLLLLUUUUUU";
  const ScenarioRun run = Play(
      {OpenField(7, 7), {{{3, 3}, ""}, {{1, 1}, "........" + kSquareOfFive}, {{0, 0}, outer}}});
  EXPECT_THAT(EventsOf(run.world()),
              UnorderedElementsAre("a out: enclosed by c at 3,3", "b out: enclosed by c at 1,1",
                                   "c gets 49 with 24"));
}

TEST(LoopEvents, APlayerWhoIsOutKeepsItsTerritory) {
  const ScenarioRun run = Play({OpenField(3, 2), {{{1, 0}, "DLUR"}, {{2, 0}, "....L"}}});
  EXPECT_FALSE(run.world().player(1).alive);
  EXPECT_THAT(run, Owns("aa. aa."));
}

// Every walk that ends by stepping onto itself, played through the rules and compared with a count
// of crossings, which needs neither winding nor a fill.
class EveryLoop {
 public:
  // Returns how many walks it checked.
  int Check(int most_loop_cells, int most_tail_cells) {
    most_loop_cells_ = most_loop_cells;
    most_tail_cells_ = most_tail_cells;
    path_ = {{kCentre, kCentre}};
    GrowLoop();
    return checked_;
  }

 private:
  static constexpr int kCentre = 10;

  bool IsOnPath(Point at) const { return std::find(path_.begin(), path_.end(), at) != path_.end(); }

  void GrowLoop() {
    for (const Direction step : kDirections) {
      const Point next = Neighbour(path_.back(), step);
      const int cells = static_cast<int>(path_.size());
      if (next == path_[0] && cells > 2) {
        loop_ = path_;
        GrowTail();
      } else if (cells + ManhattanDistance(next, path_[0]) <= most_loop_cells_ && !IsOnPath(next)) {
        path_.push_back(next);
        GrowLoop();
        path_.pop_back();
      }
    }
  }

  // A tail may lie outside the loop or inside it.
  void GrowTail() {
    CheckWalk();
    if (static_cast<int>(path_.size() - loop_.size()) == most_tail_cells_) return;
    for (const Direction step : kDirections) {
      const Point before = Neighbour(path_.front(), step);
      if (IsOnPath(before)) continue;
      path_.insert(path_.begin(), before);
      GrowTail();
      path_.erase(path_.begin());
    }
  }

  // Bit x of row y. A ray to the left crosses the loop an odd number of times from inside.
  std::array<uint32_t, 2 * kCentre + 1> ExpectedRows() const {
    std::array<uint32_t, 2 * kCentre + 1> rows{};
    Point from = loop_.back();
    for (const Point to : loop_) {
      if (from.y != to.y) rows[std::min(from.y, to.y)] ^= ~uint32_t{0} << to.x;
      from = to;
    }
    for (const Point at : loop_) rows[at.y] |= uint32_t{1} << at.x;
    return rows;
  }

  void CheckWalk() {
    world_.Place(1, path_[0]);
    rules_->Spawn(world_, 1);
    std::string moves;
    for (size_t next = 1; next <= path_.size(); ++next) {
      const Point to = next < path_.size() ? path_[next] : loop_[0];
      const Point from = path_[next - 1];
      const Direction step = to.x != from.x ? (to.x > from.x ? Direction::kRight : Direction::kLeft)
                                            : (to.y > from.y ? Direction::kDown : Direction::kUp);
      moves += LetterOf(step);
      world_.BeginTick();
      world_.Steer(1, step);
      rules_->Advance(world_);
    }
    std::array<uint32_t, 2 * kCentre + 1> rows{};
    for (const Span& span : world_.events().spans) {
      rows[span.y] |= (uint32_t{1} << span.end) - (uint32_t{1} << span.begin);
    }
    if (rows != ExpectedRows() && !::testing::Test::HasFailure()) {
      ADD_FAILURE() << moves << Describe(world_);
    }
    world_.Withdraw(1);
    world_.Release(1);
    ++checked_;
  }

  World world_{std::make_shared<Arena>("open", BitGrid({2 * kCentre + 1, 2 * kCentre + 1}, true)),
               1};
  std::unique_ptr<Rules> rules_ = BuiltInRuleSets()[0].create({});
  std::vector<Point> path_;
  std::vector<Point> loop_;
  int most_loop_cells_ = 0;
  int most_tail_cells_ = 0;
  int checked_ = 0;
};

// There are 1, 2, 7, 28, 124 and 588 shapes of 4 to 14 cells, each walked from any cell either way.
constexpr int kLoopsOfUpTo14 = 2 * (1 * 4 + 2 * 6 + 7 * 8 + 28 * 10 + 124 * 12 + 588 * 14);

TEST(Enclosure, EveryLoopOfUpTo14Cells) { EXPECT_EQ(EveryLoop().Check(14, 0), kLoopsOfUpTo14); }

TEST(Enclosure, EveryLoopOfUpTo14CellsWithEveryLastStepOfATail) {
  EXPECT_GT(EveryLoop().Check(14, 1), 2 * kLoopsOfUpTo14);
}

TEST(Enclosure, EveryLoopOfUpTo10CellsWithEveryTailOfUpTo4) {
  EXPECT_GT(EveryLoop().Check(10, 4), 10'000);
}

}  // namespace
}  // namespace kakomi::testing
