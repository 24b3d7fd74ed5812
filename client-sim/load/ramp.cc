#include "kakomi/load/ramp.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace kakomi::load {
namespace {

constexpr double kDefaultGapInPeriods = 1.25;
constexpr double kSaturatedThread = 0.9;
// The search ends when it knows the capacity to within a tenth, or this many players.
constexpr int kFinestStep = 8;

// The problem that struck most often during the step, if any, after its count.
std::string CommonestProblem(const Counts& before, const Counts& after) {
  std::string commonest;
  int most = 0;
  for (const auto& [problem, times] : after.problems) {
    const auto earlier = before.problems.find(problem);
    const int fresh = times - (earlier == before.problems.end() ? 0 : earlier->second);
    if (fresh > most) commonest = absl::StrCat(fresh, " ", problem);
    most = std::max(most, fresh);
  }
  return commonest;
}

bool IsLocalShortage(const std::string& problem) {
  const auto says = [&](int error) { return absl::StrContains(problem, std::strerror(error)); };
  return absl::StrContains(problem, "cannot connect") &&
         (says(EMFILE) || says(ENFILE) || says(EADDRNOTAVAIL) || says(ENOBUFS));
}

}  // namespace

RampStep JudgeStep(const StepMeasurement& measured, std::optional<double> max_gap_ms) {
  const Timings& timings = measured.timings;
  const double period_ms = measured.after.tick_rate > 0 ? 1000.0 / measured.after.tick_rate : 0;
  RampStep step{
      .players = measured.players,
      .max_gap_ms = max_gap_ms.value_or(kDefaultGapInPeriods * period_ms),
      .gap_p50_ms = timings.tick_gap.QuantileMs(0.5),
      .gap_p99_ms = timings.tick_gap.QuantileMs(0.99),
      .gap_max_ms = timings.tick_gap.MaxMs(),
      .turn_lead_ms = timings.turn_lead.QuantileMs(0.5),
      .generator_cpu = timings.busiest_thread(),
      .generator_lag_p99_ms = timings.generator_lag.QuantileMs(0.99),
      .ticks_missed = measured.after.stats.ticks_missed - measured.before_timing.stats.ticks_missed,
      .limit = Limit::kServer};

  if (step.verdict = CommonestProblem(measured.before_joining, measured.after);
      !step.verdict.empty()) {
    if (IsLocalShortage(step.verdict)) step.limit = Limit::kGenerator;
    return step;
  }
  if (timings.tick_gap.count() == 0) {
    step.verdict = "no ticks came";
    return step;
  }
  if (step.gap_p99_ms > step.max_gap_ms) {
    step.verdict = absl::StrFormat("the p99 tick gap was %.1f ms", step.gap_p99_ms);
  } else if (step.ticks_missed > 0) {
    step.verdict = absl::StrCat(step.ticks_missed, " ticks were missed");
  } else {
    step.limit = Limit::kNone;
    step.verdict = "passed";
    return step;
  }

  // A generator that reads a diff late sees a long gap, whenever the server sent it.
  const double excess_ms = std::max(step.gap_p99_ms, step.max_gap_ms) - period_ms;
  if (step.generator_cpu >= kSaturatedThread || step.generator_lag_p99_ms >= excess_ms / 2) {
    step.limit = Limit::kGenerator;
    absl::StrAppendFormat(&step.verdict,
                          ", while a thread of the generator was %.0f%% busy and ran %.1f ms late",
                          100 * step.generator_cpu, step.generator_lag_p99_ms);
  }
  return step;
}

std::optional<int> RampSearch::Next() const {
  if (steps_.empty()) return std::min(start_, most_);
  if (retrying_) return steps_.back().players;
  if (!ceiling_)
    return capacity_ < most_ ? std::optional(std::min(2 * capacity_, most_)) : std::nullopt;
  if (ceiling_->players - capacity_ <= std::max(capacity_ / 10, kFinestStep)) return std::nullopt;
  return (capacity_ + ceiling_->players) / 2;
}

void RampSearch::Record(RampStep step) {
  if (step.passed()) capacity_ = step.players;
  if (!step.passed() && retrying_) ceiling_ = step;
  retrying_ = !step.passed() && !retrying_;
  steps_.push_back(std::move(step));
}

std::string RampSearch::Conclusion() const {
  if (steps_.empty()) return "No step was finished.";
  if (!ceiling_ && capacity_ == 0) {
    return absl::StrCat("No step passed. With ", steps_.back().players, " players, ",
                        steps_.back().verdict, ".");
  }
  if (!ceiling_) {
    return absl::StrCat("The server held ", capacity_,
                        " players, and the ramp ended before it found the limit.");
  }
  const absl::string_view verdict = absl::StripSuffix(ceiling_->verdict, ".");
  if (ceiling_->limit == Limit::kGenerator) {
    return absl::StrCat("The server held at least ", capacity_,
                        " players. The generator itself was the limit: with ", ceiling_->players,
                        ", ", verdict, ".");
  }
  return absl::StrCat("The server held ", capacity_, " players. With ", ceiling_->players, ", ",
                      verdict, ".");
}

}  // namespace kakomi::load
