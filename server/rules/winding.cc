#include "kakomi/rules/winding.h"

#include <algorithm>

#include "kakomi/grid/check.h"
#include "kakomi/grid/chunks.h"
#include "kakomi/grid/span_fill.h"

namespace kakomi {
namespace {

Box BoundsOfLoop(Point at, absl::Span<const Direction> loop) {
  Box box{at.x, at.y, at.x + 1, at.y + 1};
  for (const Direction step : loop) {
    at = Neighbour(at, step);
    box = {std::min(box.left, at.x), std::min(box.top, at.y), std::max(box.right, at.x + 1),
           std::max(box.bottom, at.y + 1)};
  }
  return box;
}

}  // namespace

int WindingSum(absl::Span<const Direction> loop) {
  int sum = 0;
  Direction previous = loop.back();
  for (const Direction step : loop) {
    sum += (step == RightOf(previous)) - (step == LeftOf(previous));
    previous = step;
  }
  return sum;
}

void InsideFinder::Find(Point start, absl::Span<const Direction> loop, std::vector<Span>& spans) {
  const int winding = WindingSum(loop);
  KAKOMI_CHECK(winding == 4 || winding == -4);

  const Box box = BoundsOfLoop(start, loop);
  covered_.Reset({box.width(), box.height()});
  Point at{start.x - box.left, start.y - box.top};
  for (const Direction step : loop) {
    at = Neighbour(at, step);
    covered_.Set(at);
  }

  // Both ends of each step seed the fill: one end alone misses the centre of a pinwheel.
  queue_.clear();
  const auto seed = [&](Point point) {
    if (!covered_.Get(point)) SpanFill(covered_, point, queue_);
  };
  for (const Direction step : loop) {
    const Direction inward = winding > 0 ? RightOf(step) : LeftOf(step);
    seed(Neighbour(at, inward));
    at = Neighbour(at, step);
    seed(Neighbour(at, inward));
  }

  for (int y = 0; y < box.height(); ++y) {
    covered_.ForEachRun({y, 0, box.width()}, [&](Span run) {
      spans.push_back({box.top + y, box.left + run.begin, box.left + run.end});
    });
  }
}

}  // namespace kakomi
