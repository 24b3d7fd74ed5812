#include "kakomi/match/spawner.h"

#include <algorithm>
#include <utility>

namespace kakomi {
namespace {

constexpr int kSpawnSamples = 200;

}  // namespace

struct Spawner::Scratch {
  HeadIndex heads;
  std::vector<uint8_t> distances;
  std::vector<Point> frontier;
  std::vector<Point> candidates;
};

Spawner::Scratch& Spawner::ScratchOfThisThread() {
  thread_local Scratch scratch;
  return scratch;
}

Spawner::Spawner(World& world, Rules& rules, Random& random)
    : world_(world),
      rules_(rules),
      random_(random),
      heads_(ScratchOfThisThread().heads),
      distances_(ScratchOfThisThread().distances),
      frontier_(ScratchOfThisThread().frontier),
      candidates_(ScratchOfThisThread().candidates) {
  heads_.Rebuild(world);
  distances_.clear();
  candidates_.clear();
}

bool Spawner::Spawn(SeatId seat) {
  std::optional<Point> cell = distances_.empty() ? SampleClearCell() : std::nullopt;
  if (!cell) cell = TakeSafestCell();
  if (!cell) return false;
  world_.Place(seat, *cell);
  rules_.Spawn(world_, seat);
  heads_.Insert({world_.size().CellAt(*cell), seat});
  if (!distances_.empty()) {
    frontier_.assign(1, *cell);
    Spread();
  }
  return true;
}

std::optional<Point> Spawner::SampleClearCell() {
  const Arena& arena = world_.arena();
  for (int i = 0; i < kSpawnSamples && arena.floor_cells() > 0; ++i) {
    const Point point = arena.NthFloorCell(random_.Below(arena.floor_cells()));
    if (IsClear(point) && rules_.CanSpawn(world_, point)) return point;
  }
  return std::nullopt;
}

// It measures as if there were no walls, which can only make a walk longer.
bool Spawner::IsClear(Point point) const {
  constexpr int kReach = kSpawnClearance - 1;
  const GridSize size = world_.size();
  for (int y = std::max(point.y - kReach, 0); y <= std::min(point.y + kReach, size.height - 1);
       ++y) {
    const int reach = kReach - std::abs(y - point.y);
    const int left = std::max(point.x - reach, 0);
    const int right = std::min(point.x + reach + 1, size.width);
    for (int x = left; x < right; ++x) {
      if (world_.MarkAt({x, y}).seat != kNobody) return false;
    }
    if (!heads_.Between(size.CellAt({left, y}), size.CellAt({right, y})).empty()) return false;
  }
  return true;
}

void Spawner::MeasureDistances() {
  const GridSize size = world_.size();
  distances_.assign(size.cells(), kSpawnClearance);
  frontier_.clear();
  for (const Player& player : world_.players()) {
    if (player.alive) frontier_.push_back(player.head);
    for (int i = 0; i < player.trail.size(); ++i) {
      frontier_.push_back(size.PointOf(player.trail[i].cell));
    }
  }
  Spread();
}

void Spawner::Spread() {
  const GridSize size = world_.size();
  for (const Point point : frontier_) distances_[size.CellAt(point)] = 0;
  for (size_t next = 0; next < frontier_.size(); ++next) {
    const Point point = frontier_[next];
    const int distance = distances_[size.CellAt(point)] + 1;
    for (const Direction direction : kDirections) {
      const Point neighbour = Neighbour(point, direction);
      if (!world_.arena().IsFloor(neighbour) || distances_[size.CellAt(neighbour)] <= distance) {
        continue;
      }
      distances_[size.CellAt(neighbour)] = static_cast<uint8_t>(distance);
      frontier_.push_back(neighbour);
    }
  }
}

std::optional<Point> Spawner::TakeSafestCell() {
  if (distances_.empty()) MeasureDistances();
  const GridSize size = world_.size();
  const auto is_wanted = [&](Point point) {
    return distances_[size.CellAt(point)] == wanted_distance_;
  };
  while (!candidates_.empty() || wanted_distance_ > 1) {
    if (candidates_.empty()) {
      --wanted_distance_;
      for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
          if (is_wanted({x, y}) && world_.arena().IsFloor({x, y})) candidates_.push_back({x, y});
        }
      }
      continue;
    }
    Point& picked = candidates_[random_.Below(static_cast<uint32_t>(candidates_.size()))];
    const Point point = std::exchange(picked, candidates_.back());
    candidates_.pop_back();
    if (is_wanted(point) && rules_.CanSpawn(world_, point)) return point;
  }
  return std::nullopt;
}

}  // namespace kakomi
