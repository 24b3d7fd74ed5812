#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kakomi/load/tally.h"

// The search for the most players that a server keeps up with.
namespace kakomi::load {

enum class Limit : uint8_t {
  kNone,  // The step passed.
  kServer,
  kGenerator,  // It failed, and says nothing of the server.
};

struct RampStep {
  int players = 0;
  double max_gap_ms = 0;
  double gap_p50_ms = 0;
  double gap_p99_ms = 0;
  double gap_max_ms = 0;
  double turn_lead_ms = 0;
  double generator_cpu = 0;  // The share of a core that its busiest thread used.
  double generator_lag_p99_ms = 0;
  uint64_t ticks_missed = 0;
  Limit limit = Limit::kNone;
  std::string verdict;

  bool passed() const { return limit == Limit::kNone; }
};

// What was seen with one number of players.
struct StepMeasurement {
  int players = 0;
  Counts before_joining;
  Counts before_timing;
  Counts after;
  Timings timings;
};

// Without `max_gap_ms`, the 99th percentile of the tick gap must stay within 1.25 periods.
RampStep JudgeStep(const StepMeasurement& measured, std::optional<double> max_gap_ms);

// Doubles the players until a step fails, then halves the interval until it is within a tenth. A
// number fails only when it has failed twice, so that one hiccup does not decide.
class RampSearch {
 public:
  RampSearch(int start, int most) : start_(start), most_(most) {}

  // None once it is finished.
  std::optional<int> Next() const;
  void Record(RampStep step);

  const std::vector<RampStep>& steps() const { return steps_; }
  // The most players that passed.
  int capacity() const { return capacity_; }
  // What stopped the fewest players that failed; kNone if none did.
  Limit limit() const { return ceiling_ ? ceiling_->limit : Limit::kNone; }
  // A sentence or two.
  std::string Conclusion() const;

 private:
  int start_;
  int most_;
  int capacity_ = 0;
  bool retrying_ = false;
  std::optional<RampStep> ceiling_;
  std::vector<RampStep> steps_;
};

}  // namespace kakomi::load
