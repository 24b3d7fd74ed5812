#pragma once

#include <memory>
#include <vector>

#include "kakomi/load/load_bot.h"
#include "kakomi/load/tally.h"

namespace kakomi::load {

// Bots spread over threads. One other thread directs it.
class Swarm {
 public:
  // A `join_rate` of 0 lets all join at once.
  Swarm(BotPlan plan, int threads, int join_rate);
  ~Swarm();

  int threads() const { return static_cast<int>(workers_.size()); }

  // Starts bots, or retires the newest, until there are so many. It replaces those that have
  // stopped, and returns at once.
  void Resize(int players);
  // Whether every bot has got a seat, given up or left, as Resize asked.
  bool Settled();

  Counts Count();
  // Since the last call.
  Timings TakeTimings();

 private:
  class Worker;

  BotPlan plan_;
  std::vector<std::unique_ptr<Worker>> workers_;
  client::Time timings_taken_ = client::Clock::now();
};

}  // namespace kakomi::load
