#include "kakomi/sync/sight.h"

#include <algorithm>

#include "kakomi/sync/view.h"

namespace kakomi {
namespace {

constexpr int kSightSlack = 8;
// Room for a trail that winds along a chunk's border, so that the list seldom has to grow.
constexpr size_t kUsualVisits = 32;

}  // namespace

Sight::Sight(const Board& board) : board_(board) {
  if (!board.is_crowd()) return;
  visits_.resize(board.seats.size());
  first_link_.resize(board.world.territory().layout().count());
  Update();
}

void Sight::UpdateVisits(const Player& player, bool from_scratch) {
  const Trail& trail = player.trail;
  std::vector<Visit>& visits = visits_[player.seat];
  const auto visit = [&](Point point, int entries) {
    const ChunkId chunk = board_.world.territory().layout().ChunkAt(point);
    if (visits.empty() || visits.back().chunk != chunk) visits.push_back({chunk, 0});
    visits.back().end_step = trail.first_step() + entries;
  };
  if (from_scratch) {
    visits.clear();
    visits.reserve(kUsualVisits);
    for (int i = 0; i < trail.size(); ++i) visit(board_.world.size().PointOf(trail[i].cell), i + 1);
  }
  visit(player.head, trail.size());
  const auto dropped = [&](Visit old) { return old.end_step <= trail.first_step(); };
  visits.erase(visits.begin(), std::find_if_not(visits.begin(), visits.end() - 1, dropped));
}

void Sight::Update() {
  if (!board_.is_crowd()) return;
  for (const Link& link : links_) first_link_[link.chunk] = 0;
  links_.clear();
  for (const Player& player : board_.world.players()) {
    const SeatInfo& info = board_.seats[player.seat];
    const bool changed = info.changed_tick == board_.tick;
    // One who has just gone out stays in sight for this tick, so that it is seen to fall.
    if (!info.occupied() || (!player.alive && !changed)) continue;
    UpdateVisits(player, fresh_ || (changed && player.alive));
    for (const Visit& visit : visits_[player.seat]) {
      uint32_t& first = first_link_[visit.chunk];
      if (first != 0 && links_[first - 1].seat == player.seat) continue;
      links_.push_back({visit.chunk, player.seat, first});
      first = static_cast<uint32_t>(links_.size());
    }
  }
  fresh_ = false;
}

Box Sight::ChunksAround(Point centre, const Box& previous) const {
  const GridSize size = board_.world.size();
  const auto around = [&](int radius) {
    return Box{std::max(centre.x - radius, 0) / kChunkSide,
               std::max(centre.y - radius, 0) / kChunkSide,
               std::min(centre.x + radius, size.width - 1) / kChunkSide + 1,
               std::min(centre.y + radius, size.height - 1) / kChunkSide + 1};
  };
  const Box least = around(kSightRadius);
  const Box most = around(kSightRadius + kSightSlack);
  const auto pick = [](int old, int near, int far) { return old == far ? far : near; };
  return {pick(previous.left, least.left, most.left), pick(previous.top, least.top, most.top),
          pick(previous.right, least.right, most.right),
          pick(previous.bottom, least.bottom, most.bottom)};
}

void Sight::FindSeats(const Box& chunks, SeatId always, std::vector<SeatId>& seats) const {
  seats.clear();
  if (!board_.is_crowd()) {
    for (const Player& player : board_.world.players()) {
      if (board_.seats[player.seat].occupied()) seats.push_back(player.seat);
    }
    return;
  }
  if (board_.seats[always].occupied()) seats.push_back(always);
  ForEachChunk(chunks, board_.world.territory().layout(), [&](Point, ChunkId chunk) {
    for (uint32_t link = first_link_[chunk]; link != 0; link = links_[link - 1].next) {
      seats.push_back(links_[link - 1].seat);
    }
  });
  std::sort(seats.begin(), seats.end());
  seats.erase(std::unique(seats.begin(), seats.end()), seats.end());
}

}  // namespace kakomi
