#pragma once

#include <ctime>

namespace kakomi::testing {

// The CPU time of work(), which other processes on the machine do not add to.
template <typename Work>
double CpuSeconds(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  const double start = now();
  work();
  return now() - start;
}

}  // namespace kakomi::testing
