#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "kakomi/map/map_data.h"
#include "kakomi/map/source_text.h"

namespace kakomi {

// The formats of the Moving AI pathfinding benchmarks.

bool IsMovingAiHeader(absl::string_view first_word);

// Ground (".", "G") and swamp ("S") are floor. Out of bounds ("@", "O"), trees ("T") and water
// ("W"), which cannot be entered from the ground, are walls.
absl::StatusOr<MapData> ReadMovingAiMap(const SourceText& source);

struct PathQuery {
  Point from;
  Point to;
  double length = 0;  // Of a shortest path, in cells.
  int line = 0;
};

// Reads a .scen file, and refuses one that was made for a map of another size.
absl::StatusOr<std::vector<PathQuery>> ReadMovingAiQueries(const SourceText& source, GridSize size);

}  // namespace kakomi
