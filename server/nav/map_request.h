#pragma once

#include <absl/status/status.h>

#include <optional>
#include <string>

namespace kakomi {

// What a user asks for with --map, --seed, --spacing, --layer, --flip-y and --all-regions.
struct MapRequest {
  std::string map;   // A file, a built-in name, or "WxH" for an open field.
  std::string seed;  // "X,Y" in the map's own coordinates, or empty.
  std::optional<double> spacing;
  std::string layer;
  bool flip_y = false;
  bool all_regions = false;
};

// Finds what is wrong with the seed or the spacing whatever the map: bad usage, not a bad file.
absl::Status CheckMapRequest(const MapRequest& request);

}  // namespace kakomi
