#include "kakomi/nav/wall_raster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kakomi/map/wall_geometry.h"
#include "kakomi/nav/nav_graph.h"

namespace kakomi {
namespace {

// A position in cells. Doubles only choose which cells to test; the tests are exact.
struct RoughPoint {
  double x = 0;
  double y = 0;
};

RoughPoint InCells(MapPoint position, const Lattice& lattice) {
  const MapPoint offset = lattice.OffsetOf(position);
  const auto spacing = static_cast<double>(lattice.spacing);
  return {static_cast<double>(offset.x) / spacing, static_cast<double>(offset.y) / spacing};
}

// The whole numbers from `low` to `high` that are below `count`, as a half-open range. It errs on
// the wide side by far more than a double's rounding.
std::pair<int, int> WholeNumbersIn(double low, double high, int count) {
  constexpr double kSlack = 1e-3;
  const auto first_above = [&](double value) {
    return static_cast<int>(std::clamp<double>(value + 1, 0, count));
  };
  return {first_above(low - kSlack), first_above(high + kSlack)};
}

// Calls visit(cell) for each set cell such that the wall touches the square that reaches `before`
// cells left of and above its centre, and `after` cells right of and below it.
template <typename Visit>
void ForEachCellAlong(const Segment& wall, const Lattice& lattice, const BitGrid& cells,
                      double before, double after, Visit visit) {
  RoughPoint top = InCells(wall.from, lattice);
  RoughPoint bottom = InCells(wall.to, lattice);
  if (top.y > bottom.y) std::swap(top, bottom);
  const bool level = bottom.y - top.y < 1;
  const double slope = level ? 0 : (bottom.x - top.x) / (bottom.y - top.y);
  const auto x_at = [&](double y) {
    return top.x + (std::clamp(y, top.y, bottom.y) - top.y) * slope;
  };
  const auto rows = WholeNumbersIn(top.y - after, bottom.y + before, lattice.size.height);
  for (int y = rows.first; y < rows.second; ++y) {
    const double enters = level ? top.x : x_at(y - before);
    const double leaves = level ? bottom.x : x_at(y + after);
    const auto columns = WholeNumbersIn(std::min(enters, leaves) - after,
                                        std::max(enters, leaves) + before, lattice.size.width);
    for (int x = columns.first; x < columns.second; ++x) {
      if (cells.Get({x, y})) visit(Point{x, y});
    }
  }
}

class EdgeCutter {
 public:
  EdgeCutter(const Lattice& lattice, const BitGrid& floor)
      : lattice_(lattice), floor_(floor), edges_(lattice.size.cells()) {
    ForEachCell(floor, [&](Point node) { EdgesAt(node) = NavGraph::NeighboursOn(floor, node); });
  }

  // Only diagonals need the test: a wall across a straight edge is too near one of its nodes.
  void CutAcross(const Segment& wall) {
    const auto crosses = [&](const Segment& edge) { return Cross(edge, wall); };
    ForEachCellAlong(wall, lattice_, floor_, 1, 1, [&](Point node) {
      CutIf(node, 3, crosses);
      CutIf(node, 5, crosses);
    });
  }

  void CutNear(MapPoint end) {
    const Reach reach{2 * lattice_.spacing, 5};
    const auto passes = [&](const Segment& edge) { return IsWithin(end, reach, edge); };
    ForEachCellAlong({end, end}, lattice_, floor_, 1.4, 1.4, [&](Point node) {
      for (const Bearing bearing : kForwardBearings) CutIf(node, bearing, passes);
    });
  }

  std::vector<EdgeSet> TakeEdges() { return std::move(edges_); }

 private:
  EdgeSet& EdgesAt(Point node) { return edges_[lattice_.size.CellAt(node)]; }

  template <typename Test>
  void CutIf(Point node, Bearing bearing, Test is_cut) {
    if ((EdgesAt(node) & EdgeAlong(bearing)) == 0) return;
    const Point other = Along(node, bearing);
    if (!is_cut(Segment{lattice_.PositionOf(node), lattice_.PositionOf(other)})) return;
    EdgesAt(node) ^= EdgeAlong(bearing);
    EdgesAt(other) ^= EdgeAlong(Veered(bearing, 4));
  }

  const Lattice& lattice_;
  const BitGrid& floor_;
  std::vector<EdgeSet> edges_;
};

}  // namespace

BitGrid ClearCells(absl::Span<const Segment> walls, const Lattice& lattice) {
  BitGrid clear(lattice.size, true);
  for (const Segment& wall : walls) {
    ForEachCellAlong(wall, lattice, clear, 0.5, 0.5, [&](Point cell) {
      if (IsWithin(lattice.PositionOf(cell), {lattice.spacing, 2}, wall)) clear.Clear(cell);
    });
  }
  return clear;
}

std::vector<EdgeSet> EdgesBetweenWalls(absl::Span<const Segment> walls, const Lattice& lattice,
                                       const BitGrid& floor) {
  EdgeCutter cutter(lattice, floor);
  for (const Segment& wall : walls) {
    cutter.CutAcross(wall);
    cutter.CutNear(wall.from);
    cutter.CutNear(wall.to);
  }
  return cutter.TakeEdges();
}

}  // namespace kakomi
