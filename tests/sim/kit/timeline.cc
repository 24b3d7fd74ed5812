#include "tests/sim/kit/timeline.h"

#include <algorithm>
#include <utility>

namespace kakomi::testing {

bool Timeline::idle() const {
  return std::all_of(events_.begin(), events_.end(),
                     [](const auto& event) { return event.second.owner.expired(); });
}

void Timeline::At(Instant when, const Life& owner, std::function<void()> action) {
  events_.emplace(std::max(when, now_), Event{owner, std::move(action)});
}

void Timeline::RunFor(Duration duration) {
  const Instant end = now_ + duration;
  while (!events_.empty() && events_.begin()->first <= end) {
    const auto event = events_.extract(events_.begin());
    now_ = std::max(now_, event.key());
    if (!event.mapped().owner.expired()) event.mapped().action();
  }
  now_ = std::max(now_, end);
}

void Alarm::Set(Instant when) {
  if (std::exchange(when_, when) == when) return;
  life_ = Timeline::NewLife();
  if (when == kNever) return;
  timeline_.At(when, life_, [this] {
    when_ = kNever;
    action_();
  });
}

}  // namespace kakomi::testing
