#include "kakomi/grid/span_fill.h"

namespace kakomi {
namespace {

// Fills the whole clear run around `point`, and returns its end.
int FillRun(BitGrid& blocked, Point point, std::vector<Span>& filled) {
  const Span run{point.y, blocked.FindLeft(point, true) + 1,
                 blocked.FindRight(point, blocked.size().width, true)};
  blocked.Assign(run, true);
  filled.push_back(run);
  return run.end;
}

}  // namespace

void SpanFill(BitGrid& blocked, Point seed, std::vector<Span>& filled) {
  if (!blocked.size().Contains(seed) || blocked.Get(seed)) return;
  size_t next = filled.size();
  FillRun(blocked, seed, filled);
  for (; next < filled.size(); ++next) {
    const Span span = filled[next];
    for (const int y : {span.y - 1, span.y + 1}) {
      if (y < 0 || y >= blocked.size().height) continue;
      int x = span.begin;
      while ((x = blocked.FindRight({x, y}, span.end, false)) < span.end) {
        x = FillRun(blocked, {x, y}, filled);
      }
    }
  }
}

}  // namespace kakomi
