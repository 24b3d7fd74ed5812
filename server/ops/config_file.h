#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "kakomi/ops/config.h"

// Settings as TOML.
namespace kakomi {

// A key, with its value as it would be typed after a flag.
struct ConfigEntry {
  std::string key;
  int line = 0;
  bool is_list = false;
  std::vector<std::string> words;
};

absl::StatusOr<std::vector<ConfigEntry>> ReadConfigFile(const std::string& path);

// A file that gives these settings.
std::string WriteConfigFile(const std::vector<ConfigGroup>& groups);

}  // namespace kakomi
