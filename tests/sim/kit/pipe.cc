#include "tests/sim/kit/pipe.h"

#include <algorithm>
#include <utility>

#include "tests/sim/kit/fake_server.h"

namespace kakomi::testing {

void Pipe::Schedule(std::function<void()> action) {
  if (life_ == nullptr) return;
  last_arrival_ = std::max(
      last_arrival_, timeline_.now() + weather_.latency + RandomDuration(weather_.jitter, random_));
  timeline_.At(last_arrival_, life_, std::move(action));
}

void Pipe::Write(absl::string_view bytes) {
  if (life_ == nullptr || bytes.empty()) return;
  bytes_.append(bytes.data(), bytes.size());
  Schedule([this, count = bytes.size()] { Arrive(count); });
}

void Pipe::Close() {
  Schedule([this] {
    Sever();
    on_close();
  });
}

void Pipe::Arrive(size_t count) {
  arrived_ += count;
  if (weather_.chops && arrived_ < bytes_.size() && random_.OneIn(3)) return;
  const std::string bytes = bytes_.substr(0, arrived_);
  bytes_.erase(0, std::exchange(arrived_, 0));
  for (absl::string_view rest = bytes; !rest.empty() && life_ != nullptr;) {
    const bool splits = weather_.chops && random_.OneIn(2);
    const size_t size =
        splits ? 1 + random_.Below(static_cast<uint32_t>(rest.size())) : rest.size();
    on_bytes(rest.substr(0, size));
    rest.remove_prefix(size);
  }
}

}  // namespace kakomi::testing
