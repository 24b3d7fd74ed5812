#pragma once

#include <absl/strings/match.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/map/source_text.h"
#include "kakomi/nav/level.h"

namespace kakomi::testing {

inline SourceText FuzzedSource(const uint8_t* data, size_t size) {
  return {"fuzzed", std::string(data, data + size)};
}

// An error is one printable line that names the file.
inline void CheckMapError(const absl::Status& status) {
  KAKOMI_CHECK(absl::StartsWith(status.message(), "fuzzed:"));
  KAKOMI_CHECK(Printable(status.message()) == status.message());
}

// Whatever a reader accepts must fill, or be refused in the same manner.
inline void CheckFuzzedMap(absl::StatusOr<MapData> map) {
  if (!map.ok()) return CheckMapError(map.status());
  const absl::StatusOr<Level> level = BuildLevel(std::move(*map), {.map = "fuzzed"});
  if (!level.ok()) return CheckMapError(level.status());
  KAKOMI_CHECK(level->seed && level->floor.Get(*level->seed));
  // A few bytes can ask for a huge open field, which only slows the search down.
  if (level->floor.size().cells() > 20'000) return;
  const NavGraph graph = BuildNavGraph(*level);
  KAKOMI_CHECK(graph.CountEdges() <= 4 * graph.CountNodes());
}

}  // namespace kakomi::testing
