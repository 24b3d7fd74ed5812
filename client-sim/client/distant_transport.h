#pragma once

#include <cstdint>
#include <memory>

#include "kakomi/client/dialer.h"

namespace kakomi::client {

// A made-up distance from the server, for tests. Each way takes half of `round_trip`, give or take
// up to half of `jitter`, and nothing overtakes.
struct Distance {
  Duration round_trip{};
  Duration jitter{};
};

std::shared_ptr<Transport> DialFromAfar(EventLoop& loop, const Dialer& dialer, Distance distance,
                                        uint64_t seed, Transport::Listener& listener);

}  // namespace kakomi::client
