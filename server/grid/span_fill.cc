#include "kakomi/grid/span_fill.h"

namespace kakomi {
namespace {

// Fills the whole clear run around `point`, and returns its end.
int FillRun(BitGrid& blocked, Point point, std::vector<Span>& filled) {
  const Span run{point.y, blocked.FindLeft(point, true) + 1,
                 blocked.FindRight(point, blocked.size().width, true)};
  blocked.Assign(run, true);
  filled.emplace_back() = run;
  return run.end;
}

}  // namespace

[[gnu::flatten]] void SpanFill(BitGrid& blocked, Point seed, std::vector<Span>& filled) {
  if (!blocked.size().Contains(seed) || blocked.Get(seed)) return;
  const auto fill_runs_in = [&](Span span) {
    while ((span.begin = blocked.FindRight({span.begin, span.y}, span.end, false)) < span.end) {
      span.begin = FillRun(blocked, {span.begin, span.y}, filled);
    }
  };
  size_t next = filled.size();
  FillRun(blocked, seed, filled);
  for (; next < filled.size(); ++next) {
    const Span span = filled[next];
    if (span.y > 0) fill_runs_in({span.y - 1, span.begin, span.end});
    if (span.y + 1 < blocked.size().height) fill_runs_in({span.y + 1, span.begin, span.end});
  }
}

}  // namespace kakomi
