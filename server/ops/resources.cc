#include "kakomi/ops/resources.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <string>

namespace kakomi {
namespace {

std::filesystem::path OwnCgroup() {
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("0::")) return line.substr(3);
  }
  return "/";
}

}  // namespace

std::optional<double> CpuQuota(const std::filesystem::path& root,
                               const std::filesystem::path& group) {
  std::optional<double> tightest;
  double quota = 0;
  double period = 0;
  const auto take = [&] {
    if (quota > 0 && period > 0) tightest = std::min(tightest.value_or(HUGE_VAL), quota / period);
  };
  for (auto folder = group.relative_path();; folder = folder.parent_path()) {
    if (std::ifstream(root / folder / "cpu.max") >> quota >> period) take();
    if (folder.empty()) break;
  }
  // Version 1 of cgroups.
  if (std::ifstream(root / "cpu/cpu.cfs_quota_us") >> quota &&
      std::ifstream(root / "cpu/cpu.cfs_period_us") >> period) {
    take();
  }
  return tightest;
}

int UsableCpus() {
  cpu_set_t mask;
  const int cpus = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
  const double quota = CpuQuota("/sys/fs/cgroup", OwnCgroup()).value_or(cpus);
  return std::clamp(static_cast<int>(std::ceil(quota)), 1, cpus);
}

ProcessUsage MeasureProcess() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  std::error_code ignored;
  return {.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
          .resident_bytes = resident_pages * sysconf(_SC_PAGESIZE),
          .open_descriptors =
              std::distance(std::filesystem::directory_iterator("/proc/self/fd", ignored), {}),
          .max_descriptors = sysconf(_SC_OPEN_MAX)};
}

int RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 1 << 20);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(limit.rlim_cur);
}

}  // namespace kakomi
