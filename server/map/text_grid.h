#pragma once

#include <absl/status/statusor.h>

#include "kakomi/map/map_data.h"
#include "kakomi/map/source_text.h"

namespace kakomi {

// Rows of "#" for a wall and "." for floor.
absl::StatusOr<MapData> ReadTextGrid(const SourceText& source);

}  // namespace kakomi
