#pragma once

#include <algorithm>

#include "kakomi/client/clock.h"
#include "kakomi/rules/ids.h"

namespace kakomi::client {

// Learns a match's schedule from the times at which its diffs arrive. A network only ever adds
// delay, so the earliest arrivals tell the most.
class TickClock {
 public:
  // Forgets all but that the state after `tick` has just arrived.
  void Start(int tick_rate, Tick tick, Time now);
  void Observe(Tick tick, Time now);

  Duration period() const { return SinceStart(1); }
  // When the diff of `tick` arrives at best, going by the last few seconds.
  Time ArrivalOf(Tick tick) const { return origin() + SinceStart(tick); }
  // The first tick that arrives no sooner than `time`.
  Tick FirstArrivingFrom(Time time) const;
  // How much later than at best a diff arrives: on average, and at worst of late.
  Duration usual_delay() const { return usual_delay_; }
  Duration worst_delay() const { return std::max(recent_.latest, older_.latest) - origin(); }
  // How far the latest diff was behind the schedule of all the diffs since the start.
  Duration behind_schedule() const { return behind_schedule_; }

 private:
  // The range of the times of tick 0 that some diffs imply.
  struct Origins {
    Time earliest;
    Time latest;
  };

  Duration SinceStart(Tick tick) const { return Duration(std::chrono::seconds(tick)) / tick_rate_; }
  Time origin() const { return std::min(recent_.earliest, older_.earliest); }

  int tick_rate_ = 1;
  int recent_ticks_ = 0;
  Origins recent_;
  Origins older_;
  Time schedule_origin_;
  Duration usual_delay_{};
  Duration behind_schedule_{};
};

}  // namespace kakomi::client
