#include "kakomi/load/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kakomi::load {
namespace {

// A bucket keeps this many bits of a value after the highest.
constexpr int kFractionBits = 8;

size_t BucketOf(uint64_t value) {
  const int shift = std::max(0, static_cast<int>(std::bit_width(value)) - 1 - kFractionBits);
  return (static_cast<size_t>(shift) << kFractionBits) + (value >> shift);
}

uint64_t MiddleOf(size_t bucket) {
  const int shift = std::max(0, static_cast<int>(bucket >> kFractionBits) - 1);
  const uint64_t first = (bucket - (static_cast<size_t>(shift) << kFractionBits)) << shift;
  return first + (uint64_t{1} << shift) / 2;
}

}  // namespace

void Histogram::Add(client::Duration value) {
  const uint64_t us = std::max<int64_t>(0, value / std::chrono::microseconds(1));
  const size_t bucket = BucketOf(us);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  max_us_ = std::max(max_us_, us);
}

Histogram& Histogram::operator+=(const Histogram& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (size_t i = 0; i < other.buckets_.size(); ++i) buckets_[i] += other.buckets_[i];
  count_ += other.count_;
  max_us_ = std::max(max_us_, other.max_us_);
  return *this;
}

double Histogram::QuantileMs(double share) const {
  const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  uint64_t seen = 0;
  for (size_t i = 0; i < buckets_.size(); ++i) {
    seen += buckets_[i];
    if (static_cast<double>(seen) >= rank) {
      return static_cast<double>(std::min(MiddleOf(i), max_us_)) / 1000;
    }
  }
  return 0;
}

}  // namespace kakomi::load
