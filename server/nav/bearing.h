#pragma once

#include <array>
#include <cstdint>

#include "kakomi/grid/cell.h"

namespace kakomi {

// One of the 8 directions of an edge, clockwise from 0 for up. The odd ones are diagonal.
using Bearing = int;
inline constexpr int kBearings = 8;

// Bit b stands for the edge along bearing b.
using EdgeSet = uint8_t;

inline constexpr std::array<Point, kBearings> kBearingSteps = {
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

// Taking these from every node visits each undirected edge once.
inline constexpr std::array<Bearing, 4> kForwardBearings = {2, 3, 4, 5};

constexpr bool IsDiagonal(Bearing bearing) { return (bearing & 1) != 0; }
constexpr Bearing Veered(Bearing bearing, int eighths) { return (bearing + eighths) & 7; }
constexpr EdgeSet EdgeAlong(Bearing bearing) { return static_cast<EdgeSet>(1 << bearing); }

constexpr Point Along(Point point, Bearing bearing) {
  return {point.x + kBearingSteps[bearing].x, point.y + kBearingSteps[bearing].y};
}

// The rule of grid maps: of a node's `neighbours`, a diagonal one counts only with both beside it.
constexpr EdgeSet WithoutCutCorners(EdgeSet neighbours) {
  const unsigned straight = neighbours & 0x55U;
  return static_cast<EdgeSet>(straight |
                              (neighbours & straight << 1 & (straight >> 1 | straight << 7)));
}

}  // namespace kakomi
