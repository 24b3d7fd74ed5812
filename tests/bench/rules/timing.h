#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

namespace kakomi::bench {

template <typename Work>
double MicrosecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// Sets something up, does it, and returns the microseconds of the part that counts.
using Trial = std::function<double()>;

// The median of each trial. They take turns, so that the machine's moods touch all alike.
inline std::vector<double> Medians(const std::vector<Trial>& trials, int turns, int runs_a_turn) {
  std::vector<std::vector<double>> samples(trials.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (size_t trial = 0; trial < trials.size(); ++trial) {
      for (int run = 0; run < runs_a_turn; ++run) samples[trial].push_back(trials[trial]());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

inline void PrintHeading(const char* title) {
  std::printf("%-62s %10s %10s %7s  %s\n", title, "us", "against", "ratio", "target");
}

inline void PrintRatio(const char* what, double time, double against, const char* target = "") {
  std::printf("  %-60s %10.2f %10.2f %7.2f  %s\n", what, time, against, time / against, target);
}

}  // namespace kakomi::bench
