#include <gmock/gmock.h>

#include <cstring>

#include "kakomi/load/histogram.h"
#include "kakomi/load/ramp.h"
#include "kakomi/load/ramp_report.h"
#include "tests/support/process.h"

namespace kakomi::load {
namespace {

using std::chrono::milliseconds;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Histogram, QuantilesOfMergedPartsAreWithinAFifthOfAPercent) {
  Histogram odd;
  Histogram all;
  for (int ms = 1; ms <= 10000; ++ms) (ms % 2 == 1 ? odd : all).Add(milliseconds(ms));
  all += odd;
  for (const double share : {0.0001, 0.01, 0.5, 0.99, 1.0}) {
    EXPECT_NEAR(all.QuantileMs(share), share * 10000, share * 20);
  }
  EXPECT_EQ(all.MaxMs(), 10000);
  EXPECT_EQ(Histogram().QuantileMs(0.5), 0);
}

StepMeasurement Measured(int players, int gap_ms, int generator_lag_ms = 0) {
  StepMeasurement measured{.players = players};
  measured.after.tick_rate = 10;
  measured.timings.tick_gap.Add(milliseconds(gap_ms));
  measured.timings.generator_lag.Add(milliseconds(generator_lag_ms));
  measured.timings.wall_seconds = 10;
  return measured;
}

TEST(Ramp, TellsTheServersLimitFromTheGenerators) {
  EXPECT_EQ(JudgeStep(Measured(1, 120), std::nullopt).limit, Limit::kNone);
  EXPECT_EQ(JudgeStep(Measured(1, 120), 110).limit, Limit::kServer);
  EXPECT_EQ(JudgeStep(Measured(1, 160, 2), std::nullopt).limit, Limit::kServer);
  EXPECT_EQ(JudgeStep(Measured(1, 160, 50), std::nullopt).limit, Limit::kGenerator);

  StepMeasurement busy = Measured(1, 160);
  busy.timings.busiest_thread_cpu_seconds = 9.5;
  EXPECT_EQ(JudgeStep(busy, std::nullopt).limit, Limit::kGenerator);

  StepMeasurement refused = Measured(1, 100);
  refused.after.Note("could not join: The server is full.");
  EXPECT_EQ(JudgeStep(refused, std::nullopt).limit, Limit::kServer);
  refused.before_joining = refused.after;
  EXPECT_EQ(JudgeStep(refused, std::nullopt).limit, Limit::kNone);
  refused.after.Note(std::string("could not join: cannot connect to a:1: ") +
                     std::strerror(EMFILE));
  EXPECT_EQ(JudgeStep(refused, std::nullopt).limit, Limit::kGenerator);
}

RampSearch Search(int capacity, int most, size_t hiccup_on_step = 0) {
  RampSearch search(250, most);
  while (const std::optional<int> players = search.Next()) {
    const bool fails = *players > capacity || search.steps().size() + 1 == hiccup_on_step;
    search.Record(JudgeStep(Measured(*players, fails ? 200 : 100), std::nullopt));
  }
  return search;
}

TEST(Ramp, FindsTheCapacityToWithinATenthDespiteAHiccup) {
  for (const int capacity : {100, 250, 3333, 19000}) {
    const RampSearch search = Search(capacity, 20000, 1);
    EXPECT_LE(search.capacity(), capacity);
    EXPECT_GE(search.capacity(), capacity * 9 / 10);
    EXPECT_EQ(search.limit(), Limit::kServer);
  }
  EXPECT_EQ(Search(0, 20000).capacity(), 0);
}

TEST(Ramp, SaysSoWhenItFoundNoLimit) {
  const RampSearch search = Search(5000, 600);
  EXPECT_EQ(search.capacity(), 600);
  EXPECT_THAT(RampHtml(search, ""), HasSubstr("at least 600 players"));
}

TEST(Ramp, TheServersWordsStayTextInTheReport) {
  RampSearch search(1, 1);
  StepMeasurement measured = Measured(1, 100);
  measured.after.Note("<script>");
  search.Record(JudgeStep(measured, std::nullopt));
  const std::string html = RampHtml(search, "<script>");
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("&lt;script&gt;"));
}

TEST(CommandLine, BadUsageGetsOneLineAndExitCodeTwo) {
  using Words = std::vector<std::string>;
  for (const auto& [words, cause] : {std::pair(Words{"load", "--players", "0"}, "--players"),
                                     {{"load", "--seconds", "nan"}, "--seconds"},
                                     {{"load", "--brain", "clever"}, "squares"},
                                     {{"load", "--server", "nowhere"}, "needs a port"},
                                     {{"load", "--ca-file", "ca.pem"}, "tls://"},
                                     {{"play", "--bots", "3"}, "--create"},
                                     {{"play", "--name", "\x1b[2J"}, "--name"},
                                     {{"play"}, "needs a terminal"}}) {
    Words command = {"kakomi-sim"};
    command.insert(command.end(), words.begin(), words.end());
    const testing::ProcessResult result = testing::RunProcess(command);
    EXPECT_EQ(result.exit_code, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.err.find('\n'), result.err.size() - 1);
  }
}

}  // namespace
}  // namespace kakomi::load
