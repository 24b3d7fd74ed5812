#pragma once

#include <map>
#include <string>

#include "kakomi/client/stats.h"
#include "kakomi/load/histogram.h"

namespace kakomi::load {

// What was timed over some stretch of a run.
struct Timings {
  Histogram tick_gap;
  Histogram turn_lead;
  // How late the generator's own threads woke: a delay that it adds to what it measures.
  Histogram generator_lag;
  double wall_seconds = 0;
  double cpu_seconds = 0;  // Of all its threads.
  double busiest_thread_cpu_seconds = 0;

  // The share of a core that the busiest thread used.
  double busiest_thread() const {
    return wall_seconds > 0 ? busiest_thread_cpu_seconds / wall_seconds : 0;
  }
};

// What has been counted since the start of a run.
struct Counts {
  client::ClientStats stats;
  int joined = 0;
  int failed = 0;  // Never got a seat.
  int lost = 0;    // Never got it back.
  int without_capture = 0;
  // Right now.
  int joining = 0;
  int in_room = 0;
  int reconnecting = 0;
  int leaving = 0;
  int tick_rate = 0;
  // Why players failed, were lost or fell out of step, and how many.
  std::map<std::string, int> problems;

  int active() const { return joining + in_room + reconnecting + leaving; }
  void Note(const std::string& problem, int times = 1);
  Counts& operator+=(const Counts& other);
};

}  // namespace kakomi::load
