#include <fcntl.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "kakomi/exec/bot_messages.h"
#include "tests/bots/games.h"
#include "tests/bots/scene.h"
#include "tests/support/process.h"

namespace kakomi::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

// Reads the start and the first tick, and answers well.
constexpr char kOneGoodMove[] = "read -r l; read -r l; echo R; read -r l; ";

std::string FailureOf(const std::string& command, int timeout_ms = 20'000) {
  Scene scene(ArenaNamed("20x20"), "loop");
  scene.Put(1, {5, 5});
  const auto brain =
      MakeAnyBrain("exec:" + command, 1, std::chrono::milliseconds(timeout_ms)).value();
  scene.Play(*brain, "....");
  return std::string(brain->status().message());
}

// A named pipe that a bot's processes hold open, and so reaches its end when the last is gone.
class Tether {
 public:
  Tether() { mkfifo(path().c_str(), 0600); }
  Tether(const Tether&) = delete;
  Tether& operator=(const Tether&) = delete;
  ~Tether() { close(reader_); }

  // Starts a child that would stay for long, and says when it has.
  std::string Script() const { return "exec 3>'" + path() + "'; sleep 600 & echo >&3; "; }
  bool AwaitStart() {
    reader_ = open(path().c_str(), O_RDONLY | O_CLOEXEC);
    return ReadOne() == 1;
  }
  bool AwaitEnd() const { return ReadOne() == 0; }

 private:
  std::string path() const { return folder_ / "tether"; }
  ssize_t ReadOne() const {
    char byte = 0;
    return read(reader_, &byte, 1);
  }

  TempDir folder_;
  int reader_ = -1;
};

TEST(BotMessages, TellTheMapOnceAndTheStateOnEachTick) {
  Scene scene(ArenaDrawn("......# ....... ......."), "home");
  scene.Put(1, {0, 0}, "RR");
  scene.Put(2, {6, 2});
  const View& view = scene.view();
  EXPECT_EQ(nlohmann::json::parse(StartLine(view.info(), 1, 7)), R"({
    "type": "start", "seat": 1, "seats": 2, "rules": "home", "trail_length": 100, "tick_rate": 10,
    "random_seed": 7, "width": 7, "height": 3, "map": ["......#", ".......", "......."]
  })"_json);
  EXPECT_EQ(nlohmann::json::parse(TickLine(view, 1, {Direction::kDown})), R"({
    "type": "tick", "tick": 2, "ticks_left": 0, "committed": "D", "x": 2, "y": 1, "facing": "D",
    "left": 0, "top": 0, "board": ["@@....#", "@@...bb", ".....bb"],
    "players": [
      {"seat": 1, "alive": true, "x": 2, "y": 0, "facing": "R", "score": 4, "trail": [[2, 0]]},
      {"seat": 2, "alive": true, "x": 6, "y": 2, "facing": ".", "score": 4, "trail": []}]
  })"_json);
}

TEST(BotMessages, ShowALargeMapAroundTheHead) {
  Scene scene(ArenaNamed("300x200"), "loop");
  scene.Put(1, {100, 10});
  const auto state = nlohmann::json::parse(TickLine(scene.view(), 1, {}));
  EXPECT_EQ(state["left"], 76);
  EXPECT_EQ(state["top"], 0);
  EXPECT_EQ(state["board"].size(), 35U);
  EXPECT_EQ(state["board"][0], std::string(49, '.'));
}

TEST(BotMessages, AnAnswerIsALetterBareOrInJson) {
  for (const char* line : {"L", " L\r", R"("L")", R"({"direction": "L", "note": 1})"}) {
    EXPECT_EQ(ParseAnswer(line), Direction::kLeft) << line;
  }
  EXPECT_EQ(ParseAnswer(R"({"direction": "."})"), Direction::kNone);
  for (const char* line : {"", "X", "LL", "4", "[\"L\"]", "{}", R"({"direction": 4})", "\xff{"}) {
    EXPECT_EQ(ParseAnswer(line), std::nullopt) << line;
  }
}

TEST(ExecBot, SteersAndMayChatterOnStderr) {
  EXPECT_EQ(FailureOf("read -r l; while read -r l; do yes | head -c 200000 >&2; echo D; done"), "");
}

TEST(ExecBot, ForfeitsWhenItCrashes) {
  EXPECT_EQ(FailureOf(std::string(kOneGoodMove) + R"(printf 'line 3:\r\n\toops\n' >&2; exit 3)"),
            "it exited with code 3; its stderr ends:\n  | line 3:\n  |   oops");
  EXPECT_THAT(FailureOf("kill -TERM $$"), HasSubstr("ended by signal 15"));
  EXPECT_THAT(FailureOf("./no-such-bot"), AllOf(HasSubstr("code 127"), HasSubstr("no-such-bot")));
  EXPECT_THAT(FailureOf("exec >&-; sleep 600"), HasSubstr("closed its stdout"));
}

TEST(ExecBot, ForfeitsWhenItHangs) {
  EXPECT_THAT(FailureOf(std::string(kOneGoodMove) + "sleep 600", 50),
              HasSubstr("did not answer within 50 ms"));
}

TEST(ExecBot, ForfeitsWhenItFloods) {
  EXPECT_THAT(FailureOf("yes R"), HasSubstr("more than one line"));
  EXPECT_THAT(FailureOf("cat /dev/zero"), HasSubstr("a line of over 4096 bytes"));
  const std::string failure = FailureOf(std::string(kOneGoodMove) + "yes flood >&2", 50);
  EXPECT_THAT(failure, HasSubstr("did not answer"));
  EXPECT_LT(failure.size(), 4000U);
}

TEST(ExecBot, ForfeitsForNonsenseWhichStaysText) {
  EXPECT_THAT(FailureOf(R"(printf '\033[2Jwiped\n' >&2; printf 'go \033left\n'; sleep 600)"),
              AllOf(HasSubstr("it printed \"go "), EndsWith("[2Jwiped"), Not(HasSubstr("\033"))));
}

TEST(ExecBot, MayFinishItsWorkWhenTheGameEnds) {
  const TempDir folder;
  const std::string file = folder / "learnt";
  EXPECT_EQ(FailureOf("read -r l; while read -r l; do echo D; done; echo all >'" + file + "'"), "");
  EXPECT_EQ(ReadFile(file), "all\n");
}

TEST(ExecBot, LeavesNoProcessBehind) {
  Tether tether;
  auto brain = MakeAnyBrain("exec:trap '' TERM HUP; " + tether.Script() + "wait", 1).value();
  ASSERT_TRUE(tether.AwaitStart());
  brain.reset();
  EXPECT_TRUE(tether.AwaitEnd());
}

TEST(ExecBot, LeavesNoProcessBehindWhenTheArenaIsKilled) {
  Tether tether;
  Process arena({"kakomi-tool", "arena", "--bot", "exec:" + tether.Script() + "wait", "--bot",
                 "random", "--games", "1", "--move-timeout-ms", "600000"});
  ASSERT_TRUE(tether.AwaitStart());
  arena.Signal(SIGKILL);
  EXPECT_TRUE(tether.AwaitEnd());
}

}  // namespace
}  // namespace kakomi::testing
