#include "kakomi/load/tally.h"

#include <algorithm>

namespace kakomi::load {
namespace {

constexpr size_t kMostKindsOfProblem = 10;

}  // namespace

void Counts::Note(const std::string& problem, int times) {
  const bool fits = problems.size() < kMostKindsOfProblem || problems.count(problem) > 0;
  problems[fits ? problem : "other problems"] += times;
}

Counts& Counts::operator+=(const Counts& other) {
  stats += other.stats;
  joined += other.joined;
  failed += other.failed;
  lost += other.lost;
  without_capture += other.without_capture;
  joining += other.joining;
  in_room += other.in_room;
  reconnecting += other.reconnecting;
  leaving += other.leaving;
  tick_rate = std::max(tick_rate, other.tick_rate);
  for (const auto& [problem, times] : other.problems) Note(problem, times);
  return *this;
}

}  // namespace kakomi::load
