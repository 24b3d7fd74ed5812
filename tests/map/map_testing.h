#pragma once

#include <string>

#include "kakomi/map/read_map.h"

namespace kakomi::testing {

inline absl::StatusOr<MapData> ReadMapText(const std::string& text, const std::string& layer = "") {
  return ReadMap(SourceText("m", text), layer);
}

// The map as rows of # and ., or as its walls, joined by "|". Or else the error.
inline std::string Sketch(const std::string& text, const std::string& layer = "") {
  const absl::StatusOr<MapData> map = ReadMapText(text, layer);
  if (!map.ok()) return std::string(map.status().message());
  std::string sketch;
  const GridSize size = map->grid ? map->grid->walls.size() : GridSize{};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) sketch += map->grid->walls.Get({x, y}) ? '#' : '.';
    sketch += '|';
  }
  for (const Segment& wall : map->walls) {
    absl::StrAppend(&sketch, FormatMapPoint(wall.from), " ", FormatMapPoint(wall.to), "|");
  }
  return sketch.substr(0, sketch.size() - 1);
}

}  // namespace kakomi::testing
