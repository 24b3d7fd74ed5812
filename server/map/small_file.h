#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <string>

namespace kakomi {

// A file that a user has named, which may be a pipe. An error starts with its path.
absl::StatusOr<std::string> ReadSmallFile(const std::string& path, size_t most_bytes = 1 << 20);

}  // namespace kakomi
