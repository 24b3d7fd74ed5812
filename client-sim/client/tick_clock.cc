#include "kakomi/client/tick_clock.h"

#include <cmath>
#include <limits>

namespace kakomi::client {
namespace {

constexpr int kSecondsRemembered = 2;
// Two machines' clocks may part by one in this many without the server counting as slow.
constexpr int kClockSkew = 5000;

}  // namespace

void TickClock::Start(int tick_rate, Tick tick, Time now) {
  *this = {};
  tick_rate_ = tick_rate;
  schedule_origin_ = now - SinceStart(tick);
  recent_ = older_ = {schedule_origin_, schedule_origin_};
}

void TickClock::Observe(Tick tick, Time now) {
  const Time implied = now - SinceStart(tick);
  // A snapshot comes at any time between two ticks, so the first diff replaces what it implied.
  if (recent_ticks_ == 0) recent_ = older_ = {implied, implied};
  if (++recent_ticks_ > kSecondsRemembered * tick_rate_) {
    older_ = recent_;
    recent_ = {implied, implied};
    recent_ticks_ = 1;
  }
  recent_ = {std::min(recent_.earliest, implied), std::max(recent_.latest, implied)};
  usual_delay_ += (implied - origin() - usual_delay_) / 8;
  schedule_origin_ = std::min(schedule_origin_ + period() / kClockSkew, implied);
  behind_schedule_ = implied - schedule_origin_;
}

Tick TickClock::FirstArrivingFrom(Time time) const {
  const double ticks = std::chrono::duration<double>(time - origin()).count() * tick_rate_;
  return static_cast<Tick>(
      std::clamp<double>(std::ceil(ticks), 0, std::numeric_limits<Tick>::max()));
}

}  // namespace kakomi::client
