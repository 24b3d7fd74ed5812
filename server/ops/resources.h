#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

// What the system lets this process use.
namespace kakomi {

// The CPUs of its affinity mask, or fewer under a container's quota.
int UsableCpus();

// The tightest quota on the cgroup `group` and its parents, under the mount `root`, in CPUs.
std::optional<double> CpuQuota(const std::filesystem::path& root,
                               const std::filesystem::path& group);

struct ProcessUsage {
  double cpu_seconds = 0;
  int64_t resident_bytes = 0;
  int64_t open_descriptors = 0;
  int64_t max_descriptors = 0;
};

ProcessUsage MeasureProcess();

// Raises the limit on open files as far as it may, and returns it.
int RaiseDescriptorLimit();

}  // namespace kakomi
