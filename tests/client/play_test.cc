#include <gmock/gmock.h>

#include <clocale>

#include "kakomi/play/roster.h"
#include "kakomi/play/screen.h"
#include "tests/client/stage.h"

namespace kakomi::play {
namespace {

using client::Scene;
using std::chrono::milliseconds;
using std::chrono::seconds;
using ::testing::HasSubstr;
using ::testing::Not;

// With a question mark for all that is beyond ASCII.
std::string TextOf(const Canvas& canvas) {
  std::string text;
  for (int y = 0; y < canvas.size().height; ++y, text += '\n') {
    for (int x = 0; x < canvas.size().width; ++x) {
      const char32_t code = canvas.At({x, y}).code;
      if (code != 0) text += code < 0x80 ? static_cast<char>(code) : '?';
    }
  }
  return text;
}

// The terminal game without a terminal.
class Table {
 public:
  explicit Table(Scene scene = {}) : stage_((scene.observer = &game_, scene)) {
    game_.Attach(stage_.client());
    Run(milliseconds(450));
  }

  client::Stage& stage() { return stage_; }
  const Player& self() { return *stage_.client().self(); }
  int turns() { return static_cast<int>(stage_.client().stats().turns_sent); }

  void Run(client::Duration duration) {
    game_.SetTime(stage_.now());
    stage_.Run(duration);
    game_.SetTime(stage_.now());
  }
  void Press(Key key) { game_.Press(key); }
  void Walk(Direction direction, int steps) {
    Press(static_cast<Key>(direction));
    Run(steps * milliseconds(100));
  }
  Direction Inward() { return self().head.x < 32 ? Direction::kRight : Direction::kLeft; }
  std::string Screen(GridSize size = {100, 30}) { return TextOf(DrawScreen(game_, size)); }

 private:
  Game game_{"host:7777"};
  client::Stage stage_;
};

TEST(Play, SendsNoRepeatAndNoReversalUnlessBlocked) {
  Table table;
  const Direction ahead = table.Inward();
  table.Walk(ahead, 2);
  table.Walk(ahead, 1);
  table.Walk(Opposite(ahead), 1);
  EXPECT_EQ(table.turns(), 1);
  table.Run(seconds(7));
  table.Walk(Opposite(ahead), 1);
  EXPECT_EQ(table.self().stepped, Opposite(ahead));
}

TEST(Play, TwoQuickKeysMakeATightTurn) {
  Table table;
  const Direction ahead = table.Inward();
  table.Walk(ahead, 4);
  table.Walk(table.self().head.y < 32 ? Direction::kDown : Direction::kUp, 0);
  table.Walk(Opposite(ahead), 3);
  EXPECT_EQ(table.self().stepped, Opposite(ahead));
  EXPECT_EQ(table.self().trail.size(), 8);
}

TEST(Play, ACaptureFlashesAndFades) {
  Table table;
  const Direction across = table.Inward();
  const Direction along = table.self().head.y < 32 ? Direction::kDown : Direction::kUp;
  for (const Direction side : {across, along, Opposite(across), Opposite(along)})
    table.Walk(side, 2);
  EXPECT_THAT(table.Screen(), HasSubstr("******"));
  EXPECT_THAT(table.Screen(), HasSubstr("+9 cells"));
  table.Run(seconds(1));
  EXPECT_THAT(table.Screen(), Not(HasSubstr("**")));
  EXPECT_THAT(table.Screen(), HasSubstr("::::::"));
}

TEST(Play, ShowsEachStageOfAPrivateMatch) {
  Scene scene{.settings = DefaultSettings(), .players = {"Ada", "Bo"}, .waits_for_start = true};
  scene.settings.set_match_seconds(5);
  Table table(scene);
  EXPECT_THAT(table.Screen(), HasSubstr("kakomi-sim play --room PLUM"));
  EXPECT_THAT(table.Screen(), HasSubstr("--server host:7777"));
  table.Press(Key::kStart);
  table.Run(milliseconds(200));
  EXPECT_THAT(table.Screen(), HasSubstr("Starting in 3"));
  EXPECT_THAT(table.Screen(), HasSubstr("Cross your own trail"));
  table.Run(seconds(4));
  EXPECT_THAT(table.Screen(), HasSubstr("0:04"));
  table.stage().Drop();
  table.Run(milliseconds(10));
  EXPECT_THAT(table.Screen(), HasSubstr("Reconnecting"));
  table.Run(seconds(5));
  EXPECT_THAT(table.Screen(), HasSubstr("A draw"));
  EXPECT_THAT(table.Screen(), HasSubstr("> 1 Ada"));
}

TEST(Play, TellsHowThePlayerWentOut) {
  Scene scene;
  scene.settings.set_rules("home");
  Table table(scene);
  table.Press(Key::kUp);
  while (table.self().alive) table.Run(milliseconds(100));
  EXPECT_THAT(table.Screen(), HasSubstr("You hit a wall"));
  EXPECT_THAT(table.Screen(), HasSubstr("Back in 2"));
}

TEST(Play, NamesBothSidesOfAKnockout) {
  Table table({.players = {"Ada", "Bo"}});
  const auto told = [&](uint32_t seat, v1::KnockoutCause cause, uint32_t by) {
    v1::Knockout knockout;
    knockout.set_seat(seat);
    knockout.set_cause(cause);
    knockout.set_by(by);
    return Describe(knockout, table.stage().client().mirror(), 1);
  };
  EXPECT_EQ(told(1, v1::KNOCKOUT_CAUSE_ENCLOSED, 2), "You were enclosed by Bo");
  EXPECT_EQ(told(2, v1::KNOCKOUT_CAUSE_CUT, 1), "Bo was cut off by you");
  EXPECT_EQ(told(2, v1::KNOCKOUT_CAUSE_HEAD_ON, 9), "Bo crashed head-on into someone");
}

TEST(Play, QuittingInPlayTakesTwoPresses) {
  Table table;
  for (const Key key : {Key::kQuit, Key::kUp, Key::kQuit}) table.Press(key);
  EXPECT_EQ(table.stage().client().state(), client::ClientState::kInRoom);
  table.Press(Key::kQuit);
  EXPECT_EQ(table.stage().client().state(), client::ClientState::kLeaving);
}

TEST(Play, AStrangersNameStaysTextAtAnySize) {
  Scene scene{.players = {"Ada", "\x1b]0;x\x07\r\xc2\x9b"}};
  scene.settings.set_match_seconds(1);
  Table table(scene);
  EXPECT_THAT(table.Screen(), HasSubstr("?]0;x???"));
  for (int stage = 0; stage < 2; ++stage, table.Run(seconds(1))) {
    for (const GridSize size : {GridSize{1, 1}, {30, 10}, {72, 10}, {73, 17}, {200, 70}}) {
      const std::string screen = table.Screen(size);
      EXPECT_EQ(screen.find_first_of("\x1b\x07\r"), std::string::npos);
    }
  }
}

TEST(Canvas, NeverLeavesHalfOfAWideCharacter) {
  ASSERT_NE(std::setlocale(LC_CTYPE, "C.UTF-8"), nullptr);
  Canvas canvas({7, 1});
  EXPECT_EQ(canvas.Write({0, 0}, "囲囲囲囲", {}, 6), 5);
  canvas.Write({1, 0}, "ab", {});
  canvas.Write({6, 0}, "囲", {});
  EXPECT_EQ(TextOf(canvas), " ab ?  \n");
  std::setlocale(LC_CTYPE, "C");
}

}  // namespace
}  // namespace kakomi::play
