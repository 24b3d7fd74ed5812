#include "kakomi/nav/path_finder.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace kakomi {
namespace {

constexpr PathCost kStraightCost = PathCost{1} << 32;
constexpr PathCost kDiagonalCost = 6'074'001'000;  // The square root of 2, times kStraightCost.

// A diagonal run rejoins the queue after this many steps. That bounds the work of one expansion,
// and keeps a run that leads away from the goal from sweeping a whole field.
constexpr int kLongestDiagonalRun = 16;
constexpr int kCellsPerWorkUnit = 512;
constexpr int kWorkPerVisit = 4;

PathCost OctileDistance(Point a, Point b) {
  const int dx = std::abs(a.x - b.x);
  const int dy = std::abs(a.y - b.y);
  return std::min(dx, dy) * kDiagonalCost + std::abs(dx - dy) * kStraightCost;
}

Point StepToward(Point from, Point to) {
  return {(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

// A* that considers, of all equally short paths, only those that take their diagonal steps first.
// Such a path turns only where a wall ends, so the search runs past all other nodes unqueued.
class JumpSearch {
 public:
  JumpSearch(const NavGraph& graph, Point goal, SearchFrontier& frontier)
      : graph_(graph), goal_(goal), frontier_(frontier) {}

  PathOutcome Run(Point start, int64_t budget) {
    frontier_.Clear();
    Reach(start, 0, 0);
    while (const std::optional<uint32_t> next = frontier_.TakeBest()) {
      if (frontier_[*next].at == goal_) return PathOutcome::kFound;
      if (work_ >= budget) return PathOutcome::kOutOfBudget;
      Expand(*next);
    }
    return PathOutcome::kUnreachable;
  }

  uint32_t nearest() const { return nearest_; }
  int64_t work() const { return work_; }

 private:
  void Expand(uint32_t index) {
    expanding_ = index;
    const SearchVisit visit = frontier_[index];
    unsigned edges = graph_.EdgesAt(visit.at);
    if (visit.parent != index && !graph_.IsIrregular(visit.at)) edges &= WorthTaking(visit, edges);
    for (; edges != 0; edges &= edges - 1) {
      const Bearing bearing = std::countr_zero(edges);
      if (IsDiagonal(bearing)) {
        RunDiagonally(visit.at, visit.cost, bearing);
      } else {
        RunStraight(visit.at, visit.cost, bearing);
      }
    }
  }

  // The other edges lead to nodes that the previous node reaches at least as cheaply.
  static unsigned WorthTaking(const SearchVisit& visit, unsigned edges) {
    unsigned worth = EdgeAlong(visit.arrival);
    for (const int side : {-1, 1}) {
      const EdgeSet slight_turn = EdgeAlong(Veered(visit.arrival, side));
      if (IsDiagonal(visit.arrival)) {
        worth |= slight_turn;
      } else if ((edges & EdgeAlong(Veered(visit.arrival, 3 * side))) == 0) {
        worth |= slight_turn | EdgeAlong(Veered(visit.arrival, 2 * side));
      }
    }
    return worth;
  }

  void RunStraight(Point from, PathCost cost, Bearing bearing) {
    const Point step = kBearingSteps[bearing];
    int steps = graph_.stops().Distance(from, bearing);
    work_ += 1 + steps / kCellsPerWorkUnit;
    if (step.x == 0 ? goal_.x == from.x : goal_.y == from.y) {
      const int to_goal = (goal_.x - from.x) * step.x + (goal_.y - from.y) * step.y;
      if (to_goal > 0) steps = std::min(steps, to_goal);
    }
    const Point stop{from.x + steps * step.x, from.y + steps * step.y};
    if (graph_.IsNode(stop)) Reach(stop, cost + steps * kStraightCost, bearing);
  }

  void RunDiagonally(Point at, PathCost cost, Bearing bearing) {
    for (int steps = 1;; ++steps) {
      at = Along(at, bearing);
      cost += kDiagonalCost;
      if (at == goal_ || steps == kLongestDiagonalRun || graph_.IsIrregular(at)) {
        Reach(at, cost, bearing);
        return;
      }
      const EdgeSet edges = graph_.EdgesAt(at);
      for (const Bearing straight : {Veered(bearing, -1), Veered(bearing, 1)}) {
        if ((edges & EdgeAlong(straight)) != 0) RunStraight(at, cost, straight);
      }
      if ((edges & EdgeAlong(bearing)) == 0) return;
    }
  }

  void Reach(Point at, PathCost cost, Bearing arrival) {
    work_ += kWorkPerVisit;
    const PathCost to_go = OctileDistance(at, goal_);
    const std::optional<uint32_t> index = frontier_.Offer({cost, at, expanding_, arrival}, to_go);
    if (index && to_go < least_to_go_) {
      least_to_go_ = to_go;
      nearest_ = *index;
    }
  }

  const NavGraph& graph_;
  const Point goal_;
  SearchFrontier& frontier_;
  uint32_t expanding_ = 0;
  uint32_t nearest_ = 0;
  PathCost least_to_go_ = std::numeric_limits<PathCost>::max();
  int64_t work_ = 0;
};

void AppendCorner(Point corner, std::vector<Point>& corners) {
  const size_t count = corners.size();
  if (count >= 1 && corners.back() == corner) return;
  if (count >= 2 &&
      StepToward(corners[count - 2], corners.back()) == StepToward(corners.back(), corner)) {
    corners.pop_back();
  }
  corners.push_back(corner);
}

// From a visit's parent the way to it is diagonal, then straight.
void TraceBack(const SearchFrontier& frontier, uint32_t end, std::vector<Point>& corners) {
  corners.push_back(frontier[end].at);
  for (uint32_t index = end; frontier[index].parent != index; index = frontier[index].parent) {
    const Point to = frontier[index].at;
    const Point from = frontier[frontier[index].parent].at;
    const Point step = StepToward(from, to);
    const int diagonal = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
    AppendCorner({from.x + diagonal * step.x, from.y + diagonal * step.y}, corners);
    AppendCorner(from, corners);
  }
  std::reverse(corners.begin(), corners.end());
}

}  // namespace

const Path& PathFinder::Find(const NavGraph& graph, Point from, Point to, int64_t budget) {
  path_.corners.clear();
  path_ = {.corners = std::move(path_.corners)};
  if (!graph.IsNode(from) || !graph.IsNode(to)) return path_;
  JumpSearch search(graph, to, frontier_);
  path_.outcome = search.Run(from, budget);
  path_.work = search.work();
  path_.length = static_cast<double>(frontier_[search.nearest()].cost) / kStraightCost;
  TraceBack(frontier_, search.nearest(), path_.corners);
  return path_;
}

void AppendSteps(const NavGraph& graph, const Path& path, std::vector<Direction>& steps,
                 size_t most) {
  for (size_t corner = 1; corner < path.corners.size(); ++corner) {
    const Point to = path.corners[corner];
    for (Point at = path.corners[corner - 1]; at != to;) {
      const Point step = StepToward(at, to);
      Direction first = step.x > 0 ? Direction::kRight : Direction::kLeft;
      Direction second = step.y > 0 ? Direction::kDown : Direction::kUp;
      if (step.x == 0) first = Direction::kNone;
      if (step.y == 0) second = Direction::kNone;
      if (!graph.IsNode(Neighbour(at, first))) std::swap(first, second);
      for (const Direction direction : {first, second}) {
        if (direction == Direction::kNone) continue;
        at = Neighbour(at, direction);
        if (most-- == 0 || !graph.IsNode(at)) return;
        steps.push_back(direction);
      }
    }
  }
}

}  // namespace kakomi
