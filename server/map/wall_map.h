#pragma once

#include <absl/status/statusor.h>

#include "kakomi/map/map_data.h"
#include "kakomi/map/source_text.h"

namespace kakomi {

// One wall a line: "0 x1 y1 x2 y2", then perhaps its normal "nx ny", which is not used.
absl::StatusOr<MapData> ReadWallMap(const SourceText& source);

}  // namespace kakomi
