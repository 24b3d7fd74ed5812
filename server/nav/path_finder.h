#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kakomi/grid/cell.h"
#include "kakomi/nav/nav_graph.h"
#include "kakomi/nav/search_frontier.h"

namespace kakomi {

enum class PathOutcome : uint8_t {
  kFound,
  kOutOfBudget,
  kUnreachable,  // Also when either end is not a node.
};

struct Path {
  PathOutcome outcome = PathOutcome::kUnreachable;
  // The start, each turn and the end. From one to the next runs a straight or diagonal line. Unless
  // the goal was found, the end is the visited node nearest to it. Empty if an end is not a node.
  std::vector<Point> corners;
  double length = 0;  // In cells.
  int64_t work = 0;   // What the search spent of its budget.

  bool found() const { return outcome == PathOutcome::kFound; }
};

// Finds shortest paths by jump point search. It is scratch space and belongs to no graph: keep one
// per thread. It allocates only when a search is larger than any that it has made before.
class PathFinder {
 public:
  static constexpr int64_t kNoBudget = std::numeric_limits<int64_t>::max();

  // The result lasts until the next call. A unit of `budget` is about one look along a row or
  // column, of up to 512 cells. The search stops at the first node after the budget is spent.
  const Path& Find(const NavGraph& graph, Point from, Point to, int64_t budget = kNoBudget);

 private:
  SearchFrontier frontier_;
  Path path_;
};

// Appends the first `most` of the 4-way steps that walk `path`. A diagonal edge becomes two steps,
// by way of a floor cell beside it. Only a wall map's own graph can lack one; the steps end there.
void AppendSteps(const NavGraph& graph, const Path& path, std::vector<Direction>& steps,
                 size_t most = std::numeric_limits<size_t>::max());

}  // namespace kakomi
