#include "kakomi/bots/outline.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace kakomi {
namespace {

std::optional<Point> NearTheMiddle(const CellMask& squares, const Box& box) {
  const Point middle{(box.left + box.right) / 2, (box.top + box.bottom) / 2};
  for (int offset = 0; offset <= box.height(); ++offset) {
    const int y = middle.y + (offset % 2 == 0 ? offset / 2 : -(offset + 1) / 2);
    if (y < box.top || y >= box.bottom || squares.rows[y] == 0) continue;
    const uint64_t right = squares.rows[y] & CellMask::From(middle.x);
    return Point{right != 0 ? std::countr_zero(right) : 63 - std::countl_zero(squares.rows[y]), y};
  }
  return std::nullopt;
}

// Keeps the region on its right. Where two squares touch by a corner alone, it turns left, so it
// stays outside and never comes to that corner again.
Direction NextAlongRim(const CellMask& region, Point cell, Direction heading) {
  static constexpr Point kAround[] = {{-1, -1}, {0, -1}, {0, 0}, {-1, 0}};
  const auto has = [&](int corner) {
    return region.Has({cell.x + kAround[corner & 3].x, cell.y + kAround[corner & 3].y});
  };
  if (has(IndexOf(heading))) return LeftOf(heading);
  return has(IndexOf(heading) + 1) ? heading : RightOf(heading);
}

}  // namespace

CellMask SquaresOn(const CellMask& floor) {
  CellMask squares;
  for (int y = 0; y + 1 < CellMask::kSide; ++y) {
    const uint64_t pairs = floor.rows[y] & floor.rows[y + 1];
    squares.rows[y] = pairs & pairs >> 1;
  }
  return squares;
}

bool TraceOutline(const CellMask& squares, Box box, int longest, std::vector<Point>& outline) {
  box = {std::max(box.left, 0), std::max(box.top, 0), std::min(box.right, CellMask::kSide),
         std::min(box.bottom, CellMask::kSide)};
  if (box.width() <= 0 || box.height() <= 0) return false;
  CellMask within;
  const uint64_t columns = CellMask::From(box.left) & ~CellMask::From(box.right);
  for (int y = box.top; y < box.bottom; ++y) within.rows[y] = squares.rows[y] & columns;
  const std::optional<Point> seed = NearTheMiddle(within, box);
  if (!seed) return false;
  CellMask region;
  region.Add(*seed);
  region.Flood(within, box.top, box.bottom);

  Point start{0, box.top};
  while (region.rows[start.y] == 0) ++start.y;
  start.x = std::countr_zero(region.rows[start.y]);
  outline.clear();
  Direction heading = Direction::kRight;
  for (Point cell = start; static_cast<int>(outline.size()) < longest;) {
    outline.push_back(cell);
    cell = Neighbour(cell, heading);
    if (cell == start) return true;
    heading = NextAlongRim(region, cell, heading);
  }
  return false;
}

}  // namespace kakomi
