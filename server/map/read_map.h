#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "kakomi/map/map_data.h"
#include "kakomi/map/source_text.h"

namespace kakomi {

// Reads a map in any format, which it knows by content. `layer`, if not empty, names the walls of a
// Tiled map.
absl::StatusOr<MapData> ReadMap(const SourceText& source, const std::string& layer = "");

// `map` is a built-in name, "WxH" for an open field, or else a file.
absl::StatusOr<MapData> OpenMap(const std::string& map, const std::string& layer = "");

}  // namespace kakomi
