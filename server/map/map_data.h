#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "kakomi/grid/bit_grid.h"
#include "kakomi/map/coordinate.h"

namespace kakomi {

inline constexpr size_t kMaxWalls = 250'000;
inline constexpr size_t kMaxMapFileBytes = size_t{128} << 20;

// The cells of a grid map. Its coordinates count cells.
struct MapGrid {
  BitGrid walls;
  // The coordinates of the top left cell. Only an infinite Tiled map starts away from 0,0.
  Point first;
  // The centre of the top left cell and the side of a cell, in the units of the game's art.
  double art_x = 0;
  double art_y = 0;
  double art_spacing = 1;
};

// The sheet of a Tiled map whose walls are shapes. The arena may reach its edges.
struct Canvas {
  std::optional<MapBounds> bounds;  // An infinite map has none.
  Coordinate tile_side = kMapUnit;
};

// What a map file says, whatever its format: a grid, wall segments, or both.
struct MapData {
  std::optional<MapGrid> grid;
  std::vector<Segment> walls;
  std::optional<Canvas> canvas;
  std::optional<MapPoint> seed;
  std::vector<std::string> warnings;
};

// Explains why a grid of these sides is refused, if it is.
absl::Status CheckGridSize(int64_t width, int64_t height);

}  // namespace kakomi
