#include "kakomi/rules/world.h"

#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/grid/spans.h"

namespace kakomi {
namespace {

constexpr size_t kReservedSpans = 256;

}  // namespace

World::World(std::shared_ptr<const Arena> arena, int seats)
    : arena_(std::move(arena)),
      size_(arena_->size()),
      territory_(size_, seats),
      marks_(size_.cells()),
      players_(seats + 1),
      headings_(seats + 1) {
  KAKOMI_CHECK(seats <= kMaxSeats);
  for (int seat = 1; seat <= seats; ++seat) players_[seat].seat = static_cast<SeatId>(seat);
  // Enough for all but a rare tick, so that a match does not creep up to it by allocating.
  events_.knockouts.reserve(seats);
  events_.cuts.reserve(seats);
  events_.paints.reserve(seats);
  events_.spans.reserve(kReservedSpans);
}

void World::BeginTick() {
  events_.knockouts.clear();
  events_.cuts.clear();
  events_.paints.clear();
  events_.spans.clear();
  for (Player& player : players_) player.stepped = Direction::kNone;
}

void World::Place(SeatId seat, Point head, Direction facing) {
  Player& player = players_[seat];
  KAKOMI_CHECK(!player.alive && arena_->IsFloor(head));
  player.alive = true;
  player.head = head;
  player.facing = facing;
  headings_[seat] = Direction::kNone;
}

void World::Step(SeatId seat, Direction direction) {
  Player& player = players_[seat];
  const Point next = Neighbour(player.head, direction);
  KAKOMI_CHECK(player.alive && player.stepped == Direction::kNone && size_.Contains(next));
  player.head = next;
  player.facing = player.stepped = direction;
}

void World::ExtendTrail(SeatId seat) {
  Player& player = players_[seat];
  const Cell cell = size_.CellAt(player.head);
  KAKOMI_CHECK(player.alive && marks_[cell].seat == kNobody);
  marks_[cell] = {seat, static_cast<uint16_t>(player.trail.first_step() + player.trail.size())};
  player.trail.Append(cell, player.facing);
}

void World::TrimTrail(SeatId seat, int keep) {
  KAKOMI_CHECK(keep >= 0);
  Trail& trail = players_[seat].trail;
  if (keep == 0) {
    for (int entry = 0; entry < trail.size(); ++entry) marks_[trail[entry].cell] = {};
    trail.Clear();
  }
  while (trail.size() > keep) marks_[trail.DropOldest()] = {};
}

void World::CutTrail(SeatId seat, int keep, SeatId by) {
  TrimTrail(seat, keep);
  events_.cuts.push_back({seat, by, size_.CellAt(player(by).head)});
}

void World::KnockOut(SeatId seat, KnockoutCause cause, SeatId by) {
  KAKOMI_CHECK(player(seat).alive);
  Withdraw(seat);
  events_.knockouts.push_back({seat, cause, by, size_.CellAt(player(seat).head)});
}

void World::Withdraw(SeatId seat) {
  TrimTrail(seat, 0);
  players_[seat].alive = false;
  headings_[seat] = Direction::kNone;
}

void World::Award(SeatId owner, absl::Span<const Span> spans, int loop_length) {
  const auto first = static_cast<uint32_t>(events_.spans.size());
  territory_.Paint(spans, arena_->floor(), owner, absl::MakeSpan(players_), events_.spans);
  const auto count = static_cast<uint32_t>(events_.spans.size()) - first;
  if (count > 0 || loop_length > 0) events_.paints.push_back({owner, loop_length, first, count});
}

void World::Release(SeatId seat) {
  thread_local std::vector<Span> cells;
  cells.clear();
  territory_.FindCells(seat, cells);
  SortAndJoin(cells);
  Award(kNobody, cells);
  territory_.ForgetChunks(seat);
}

}  // namespace kakomi
