#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kakomi/grid/arena.h"
#include "kakomi/grid/bit_grid.h"
#include "kakomi/nav/bearing.h"
#include "kakomi/nav/jump_stops.h"

namespace kakomi {

// The floor cells as nodes, each joined to at most 8 neighbours. It is immutable, so threads and
// bots can share one.
class NavGraph {
 public:
  // Joins cells by the rule of grid maps: a diagonal edge needs both cells beside it to be floor.
  // This graph takes 5 bits a cell, and is built a word at a time.
  explicit NavGraph(BitGrid floor);
  explicit NavGraph(const Arena& arena) : NavGraph(arena.floor()) {}

  // Takes each cell's edges as given. They must join floor cells, and be listed at both ends.
  NavGraph(BitGrid floor, std::vector<EdgeSet> edges);

  const BitGrid& floor() const { return floor_; }
  GridSize size() const { return floor_.size(); }
  bool IsNode(Point point) const { return size().Contains(point) && floor_.Get(point); }

  EdgeSet EdgesAt(Point node) const {
    return edges_.empty() ? WithoutCutCorners(NeighboursOn(floor_, node))
                          : edges_[size().CellAt(node)];
  }
  int64_t CountNodes() const { return floor_.Count(); }
  // Each undirected edge counts once.
  int64_t CountEdges() const;

  // Whether some edge near `node` breaks the rule of grid maps, on which a search's shortcuts rest.
  bool IsIrregular(Point node) const { return !edges_.empty() && irregular_.Get(node); }
  const JumpStops& stops() const { return stops_; }

  // Which of the 8 cells around `cell` are floor.
  static EdgeSet NeighboursOn(const BitGrid& floor, Point cell);

 private:
  void MarkIrregularAround(Point a, Point b);

  BitGrid floor_;
  JumpStops stops_;
  std::vector<EdgeSet> edges_;
  BitGrid irregular_;
};

// Calls visit(point) for each set cell, row by row.
template <typename Visit>
void ForEachCell(const BitGrid& cells, Visit visit) {
  for (int y = 0; y < cells.size().height; ++y) {
    int first = 0;
    for (uint64_t bits : cells.Row(y)) {
      for (; bits != 0; bits &= bits - 1) visit(Point{first + std::countr_zero(bits), y});
      first += 64;
    }
  }
}

}  // namespace kakomi
