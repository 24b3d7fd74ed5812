// Path queries against Boost.Graph's A*, on the same graphs and the same queries.
// Usage: nav_paths_bench [FOLDER of Moving AI .map and .map.scen files]

#include <absl/strings/str_format.h>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <numbers>

#include "kakomi/map/moving_ai.h"
#include "kakomi/nav/level.h"
#include "kakomi/nav/path_finder.h"
#include "tests/bench/nav/cpu_time.h"
#include "tests/support/paths.h"

namespace {
int64_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

namespace kakomi::testing {
namespace {

constexpr size_t kQueriesPerMap = 200;

// Boost at its best: a compressed graph, the octile heuristic, a stop at the goal, and tables that
// are kept between queries and reset only where they were touched.
class BoostSearch {
 public:
  explicit BoostSearch(const NavGraph& graph) : size_(graph.size()), numbers_(size_.cells()) {
    ForEachCell(graph.floor(), [&](Point node) {
      numbers_[size_.CellAt(node)] = static_cast<Vertex>(points_.size());
      points_.push_back(node);
    });
    std::vector<std::pair<Vertex, Vertex>> edges;
    std::vector<Edge> lengths;
    for (const Point node : points_) {
      for (Bearing bearing = 0; bearing < kBearings; ++bearing) {
        if ((graph.EdgesAt(node) & EdgeAlong(bearing)) == 0) continue;
        edges.emplace_back(VertexAt(node), VertexAt(Along(node, bearing)));
        lengths.push_back({IsDiagonal(bearing) ? std::numbers::sqrt2 : 1});
      }
    }
    graph_ =
        Graph(boost::edges_are_sorted, edges.begin(), edges.end(), lengths.begin(), points_.size());
    parents_.resize(points_.size());
    estimates_.resize(points_.size());
    distances_.assign(points_.size(), kInfinity);
    colours_.assign(points_.size(), boost::white_color);
  }

  double Length(Point from, Point to) {
    for (const Vertex vertex : touched_) {
      distances_[vertex] = kInfinity;
      colours_[vertex] = boost::white_color;
    }
    touched_.clear();
    const auto octile = [&](Vertex vertex) {
      const int dx = std::abs(points_[vertex].x - to.x);
      const int dy = std::abs(points_[vertex].y - to.y);
      return std::abs(dx - dy) + std::min(dx, dy) * std::numbers::sqrt2;
    };
    distances_[VertexAt(from)] = 0;
    estimates_[VertexAt(from)] = octile(VertexAt(from));
    try {
      boost::astar_search_no_init(
          graph_, VertexAt(from), octile, Visitor{{}, VertexAt(to), &touched_}, parents_.data(),
          estimates_.data(), distances_.data(), get(&Edge::length, graph_), colours_.data(),
          get(boost::vertex_index, graph_), IsShorter(), std::plus<>(), kInfinity, 0.0);
    } catch (const Arrived&) {
      return distances_[VertexAt(to)];
    }
    return kInfinity;
  }

 private:
  using Vertex = uint32_t;
  struct Edge {
    double length;
  };
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                   boost::no_property, Vertex, Vertex>;
  static constexpr double kInfinity = 1e30;

  // Rounding would otherwise make A* reopen nodes for paths that are just as long.
  struct IsShorter {
    bool operator()(double a, double b) const { return a < b - 1e-7; }
  };
  struct Arrived {};
  struct Visitor : boost::default_astar_visitor {
    void discover_vertex(Vertex vertex, const Graph&) const { touched->push_back(vertex); }
    void examine_vertex(Vertex vertex, const Graph&) const {
      if (vertex == goal) throw Arrived();
    }
    Vertex goal;
    std::vector<Vertex>* touched;
  };

  Vertex VertexAt(Point point) const { return numbers_[size_.CellAt(point)]; }

  GridSize size_;
  std::vector<Vertex> numbers_;
  std::vector<Point> points_;
  Graph graph_;
  std::vector<Vertex> parents_;
  std::vector<double> estimates_;
  std::vector<double> distances_;
  std::vector<boost::default_color_type> colours_;
  std::vector<Vertex> touched_;
};

// The files sort their queries by length, so an even stride keeps the mix.
std::vector<PathQuery> SampleQueries(const std::string& file, GridSize size) {
  const auto all = ReadMovingAiQueries(SourceText::Load(file).value(), size).value();
  std::vector<PathQuery> sample(std::min(all.size(), kQueriesPerMap));
  for (size_t index = 0; index < sample.size(); ++index) {
    sample[index] = all[index * all.size() / sample.size()];
  }
  return sample;
}

struct Totals {
  double log_ratio = 0;
  int64_t mismatches = 0;
  int64_t allocations = 0;
};

void CompareOn(const std::filesystem::path& map, Totals& totals) {
  const NavGraph graph = BuildNavGraph(LoadLevel({.map = map, .all_regions = true}).value());
  const std::vector<PathQuery> queries = SampleQueries(map.string() + ".scen", graph.size());
  const auto microseconds = [&](auto length) {
    return 1e6 / static_cast<double>(queries.size()) * CpuSeconds([&] {
             for (const PathQuery& query : queries) {
               totals.mismatches += std::abs(length(query.from, query.to) - query.length) > 0.01;
             }
           });
  };
  PathFinder finder;
  BoostSearch boost_search(graph);
  const auto ours = [&](Point from, Point to) { return finder.Find(graph, from, to).length; };
  const auto theirs = [&](Point from, Point to) { return boost_search.Length(from, to); };

  const int64_t at_first = allocations;
  const double our_first = microseconds(ours);
  const int64_t when_warm = allocations;
  const double our_time = std::min(our_first, microseconds(ours));
  totals.allocations += allocations - when_warm;
  const double their_time = std::min(microseconds(theirs), microseconds(theirs));
  totals.log_ratio += std::log(their_time / our_time);
  absl::PrintF("%-22s %10.1f %10.1f %7.1f %22d\n", map.filename().string(), their_time, our_time,
               their_time / our_time, when_warm - at_first);
}

int Run(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> maps;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (std::filesystem::exists(entry.path().string() + ".scen")) maps.push_back(entry.path());
  }
  if (maps.empty()) {
    absl::PrintF("skipped: no Moving AI maps in %s\n", folder.string());
    return 0;
  }
  std::sort(maps.begin(), maps.end());
  absl::PrintF("%-22s %10s %10s %7s %22s\n", "map", "Boost us", "Kakomi us", "ratio",
               "allocations to warm up");
  Totals totals;
  for (const std::filesystem::path& map : maps) CompareOn(map, totals);
  absl::PrintF("speed against Boost.Graph A*, geometric mean: %.1f (target: at least 5)\n",
               std::exp(totals.log_ratio / static_cast<double>(maps.size())));
  absl::PrintF("allocations once warm: %d; wrong lengths: %d\n", totals.allocations,
               totals.mismatches);
  return totals.mismatches == 0 && totals.allocations == 0 ? 0 : 1;
}

}  // namespace
}  // namespace kakomi::testing

int main(int argc, char** argv) {
  return kakomi::testing::Run(argc > 1 ? argv[1] : kakomi::testing::SharedPath("maps/movingai"));
}
