#pragma once

#include <absl/status/statusor.h>
#include <absl/types/span.h>

#include "kakomi/map/map_data.h"
#include "kakomi/map/source_text.h"
#include "kakomi/map/tiled_document.h"

namespace kakomi {

// A grid with a wall wherever one of `layers` has a tile. That of an infinite map is the bounding
// box of those tiles.
absl::StatusOr<MapGrid> DecodeTileLayers(const SourceText& source, const TiledDocument& map,
                                         absl::Span<const TiledLayer* const> layers);

}  // namespace kakomi
