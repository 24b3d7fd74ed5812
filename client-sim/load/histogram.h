#pragma once

#include <cstdint>
#include <vector>

#include "kakomi/client/clock.h"

namespace kakomi::load {

// Durations, kept to within 0.2% in constant memory.
class Histogram {
 public:
  void Add(client::Duration value);
  Histogram& operator+=(const Histogram& other);

  uint64_t count() const { return count_; }
  // Both are 0 if it is empty.
  double QuantileMs(double share) const;
  double MaxMs() const { return static_cast<double>(max_us_) / 1000; }

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  uint64_t max_us_ = 0;
};

}  // namespace kakomi::load
