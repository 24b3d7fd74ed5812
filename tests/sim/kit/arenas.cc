#include "tests/sim/kit/arenas.h"

#include <absl/strings/str_cat.h>

#include <utility>

namespace kakomi::testing {

std::shared_ptr<const Arena> OpenArena(GridSize size, const std::vector<Point>& walls) {
  BitGrid floor(size, true);
  for (const Point wall : walls) floor.Clear(wall);
  return std::make_shared<const Arena>(absl::StrCat(size.width, "x", size.height),
                                       std::move(floor));
}

std::shared_ptr<const Arena> DrawnArena(const std::vector<std::string>& rows) {
  const GridSize size{static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
  std::vector<Point> walls;
  for (Cell cell = 0; cell < size.cells(); ++cell) {
    const Point point = size.PointOf(cell);
    if (rows[point.y][point.x] == '#') walls.push_back(point);
  }
  return OpenArena(size, walls);
}

std::shared_ptr<const Arena> RandomArena(GridSize size, Random& random) {
  std::vector<Point> walls(size.cells() / 20);
  for (Point& wall : walls) wall = size.PointOf(random.Below(size.cells()));
  return OpenArena(size, walls);
}

}  // namespace kakomi::testing
