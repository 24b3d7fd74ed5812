#include "kakomi/map/built_in_maps.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "kakomi/grid/chunks.h"

namespace kakomi {
namespace {

// Each map is a rule that says whether the cell at an offset from the centre is a wall. All are
// symmetric, so that no side is favoured. A loop may go round a wall, so free-standing ones are
// kept small enough for a trail of 100, and every lane is wide enough to turn a loop in.

bool InDisc(Point point, Point centre, int radius) {
  const int dx = point.x - centre.x;
  const int dy = point.y - centre.y;
  return dx * dx + dy * dy <= radius * radius + radius;
}

// An eight-sided yard with a fountain. One perfect loop takes the fountain and all four posts.
bool IsCourtyardWall(Point at) {
  const Point folded{std::abs(at.x), std::abs(at.y)};
  return std::max(folded.x, folded.y) == 25 || folded.x + folded.y > 41 || InDisc(at, {0, 0}, 2) ||
         Box{10, 10, 12, 12}.Contains(folded);
}

// A river with three crossings parts two banks, each with a meadow and two groves of trees.
bool IsRiversideWall(Point at) {
  const Point folded{std::abs(at.x), std::abs(at.y)};
  const bool outside = std::max(folded.x, folded.y) == 37 ||
                       (folded.x > 25 && folded.y > 25 && !InDisc(folded, {25, 25}, 11));
  const bool river = (folded.y <= 2 && folded.x >= 31) || InDisc(folded, {31, 0}, 2) ||
                     Box{10, 0, 18, 3}.Contains(folded) || InDisc(folded, {10, 0}, 2) ||
                     InDisc(folded, {17, 0}, 2);
  const bool tree =
      InDisc(folded, {17, 25}, 1) || InDisc(folded, {26, 16}, 1) || InDisc(folded, {27, 27}, 1);
  return outside || river || tree;
}

// A keep with four gates, in a wide ward, with a round bastion to hide in at each corner.
bool IsCitadelWall(Point at) {
  const Point folded{std::abs(at.x), std::abs(at.y)};
  const int ring = std::max(folded.x, folded.y);
  const int aside = std::min(folded.x, folded.y);
  const bool outside = ring > 43 && !InDisc(folded, {37, 37}, 14);
  const bool keep = (ring == 17 || ring == 18) && aside > 5;
  const bool tower = InDisc(folded, {18, 18}, 3);
  const bool guardhouse = ring >= 32 && ring <= 34 && aside <= 1;
  return outside || keep || tower || guardhouse || InDisc(folded, {39, 39}, 1);
}

struct BuiltInMap {
  const char* name;
  int radius;
  int most_seats;
  bool (*is_wall)(Point from_centre);
};

constexpr std::array<BuiltInMap, 3> kBuiltInMaps = {{
    {"courtyard", 25, 4, IsCourtyardWall},
    {"riverside", 37, 10, IsRiversideWall},
    {"citadel", 52, 20, IsCitadelWall},
}};

}  // namespace

std::vector<std::string> BuiltInMapNames() {
  std::vector<std::string> names;
  names.reserve(kBuiltInMaps.size());
  for (const BuiltInMap& map : kBuiltInMaps) names.emplace_back(map.name);
  return names;
}

std::optional<BitGrid> BuiltInMapWalls(absl::string_view name) {
  for (const BuiltInMap& map : kBuiltInMaps) {
    if (name != map.name) continue;
    const int side = 2 * map.radius + 1;
    BitGrid walls({side, side});
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        if (map.is_wall({x - map.radius, y - map.radius})) walls.Set({x, y});
      }
    }
    return walls;
  }
  return std::nullopt;
}

std::string DefaultMapFor(int seats) {
  for (const BuiltInMap& map : kBuiltInMaps) {
    if (seats <= map.most_seats) return map.name;
  }
  constexpr double kCellsPerSeat = 500;
  const double cells = std::min<double>(seats * kCellsPerSeat, kMaxGridCells);
  const auto side = static_cast<int>(std::ceil(std::sqrt(cells)));
  return absl::StrCat(side, "x", side);
}

}  // namespace kakomi
