#include "kakomi/nav/regions.h"

#include <algorithm>
#include <vector>

#include "kakomi/grid/span_fill.h"

namespace kakomi {
namespace {

BitGrid BlockedCells(const Candidates& candidates) {
  BitGrid blocked = candidates.clear;
  blocked.Invert();
  return blocked;
}

std::optional<Point> FirstExit(const Candidates& candidates, const std::vector<Span>& spans) {
  for (const Span span : spans) {
    const int x = candidates.exits.FindRight({span.begin, span.y}, span.end, true);
    if (x < span.end) return Point{x, span.y};
  }
  return std::nullopt;
}

struct RegionSize {
  Point seed;
  int64_t cells = 0;
  int64_t walled_cells = 0;
};

RegionSize MeasureRegion(const std::vector<Span>& spans, Box walled) {
  RegionSize size{{spans[0].begin, spans[0].y}};
  for (const Span span : spans) {
    size.cells += span.length();
    if (span.y < walled.top || span.y >= walled.bottom) continue;
    size.walled_cells +=
        std::max(0, std::min(span.end, walled.right) - std::max(span.begin, walled.left));
  }
  return size;
}

}  // namespace

Region FillRegion(const Candidates& candidates, Point seed) {
  BitGrid blocked = BlockedCells(candidates);
  std::vector<Span> spans;
  SpanFill(blocked, seed, spans);
  Region region{BitGrid(blocked.size()), FirstExit(candidates, spans)};
  for (const Span span : spans) region.cells.Assign(span, true);
  return region;
}

std::optional<RegionChoice> ChooseRegion(const Candidates& candidates) {
  BitGrid blocked = BlockedCells(candidates);
  const int width = blocked.size().width;
  RegionSize enclosed;
  RegionSize open;
  std::vector<Span> spans;
  for (int y = 0; y < blocked.size().height; ++y) {
    for (int x = 0; (x = blocked.FindRight({x, y}, width, false)) < width;) {
      spans.clear();
      SpanFill(blocked, {x, y}, spans);
      const RegionSize size = MeasureRegion(spans, candidates.walled);
      const bool is_open = size.walled_cells < size.cells || FirstExit(candidates, spans);
      RegionSize& largest = is_open ? open : enclosed;
      if (size.cells > largest.cells) largest = size;
    }
  }
  if (enclosed.cells == 0 && open.cells == 0) return std::nullopt;
  const bool is_pocket =
      enclosed.cells == 0 || static_cast<double>(enclosed.cells) <
                                 candidates.pocket_share * static_cast<double>(open.walled_cells);
  const RegionSize& chosen = is_pocket ? open : enclosed;
  RegionChoice choice{chosen.seed, chosen.cells};
  if (open.walled_cells > 2 * chosen.cells) choice.passed_over = open.cells;
  return choice;
}

std::optional<Point> NearestCell(const BitGrid& cells, Point from) {
  const int width = cells.size().width;
  std::optional<Point> nearest;
  for (int y = 0; y < cells.size().height; ++y) {
    for (const int x :
         {cells.FindLeft({from.x, y}, true), cells.FindRight({from.x, y}, width, true)}) {
      if (x < 0 || x == width) continue;
      if (!nearest || SquaredDistance({x, y}, from) < SquaredDistance(*nearest, from)) {
        nearest = Point{x, y};
      }
    }
  }
  return nearest;
}

int64_t SquaredDistance(Point a, Point b) {
  const int64_t dx = a.x - b.x;
  const int64_t dy = a.y - b.y;
  return dx * dx + dy * dy;
}

}  // namespace kakomi
