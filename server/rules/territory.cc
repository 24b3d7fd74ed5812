#include "kakomi/rules/territory.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kakomi/rules/hash_terms.h"

namespace kakomi {
namespace {

// Blocks of a fixed size compile to vector instructions.
constexpr int kOwnerBlock = 16;

void FillOwners(SeatId* owners, int count, SeatId owner) {
  for (; count >= kOwnerBlock; count -= kOwnerBlock, owners += kOwnerBlock) {
    std::fill_n(owners, kOwnerBlock, owner);
  }
  std::fill_n(owners, count, owner);
}

bool IsBlockOf(const SeatId* owners, SeatId owner) {
  uint64_t words[kOwnerBlock / 4];
  std::memcpy(words, owners, sizeof words);
  const uint64_t pattern = owner * uint64_t{0x0001'0001'0001'0001};
  return ((words[0] ^ pattern) | (words[1] ^ pattern) | (words[2] ^ pattern) |
          (words[3] ^ pattern)) == 0;
}

}  // namespace

Territory::Territory(GridSize size, int seats)
    : size_(size),
      layout_(size),
      words_per_seat_((layout_.count() + 63) / 64),
      owners_(size.cells()),
      chunks_(layout_.count()),
      chunks_of_seat_(words_per_seat_ * (seats + 1)) {}

int Territory::RunEnd(Span span) const {
  const SeatId* row = &owners_[size_.CellAt({0, span.y})];
  const SeatId owner = row[span.begin];
  int x = span.begin;
  while (x + kOwnerBlock <= span.end && IsBlockOf(row + x, owner)) x += kOwnerBlock;
  while (x < span.end && row[x] == owner) ++x;
  return x;
}

void Territory::Paint(Span span, SeatId owner, absl::Span<Player> players,
                      std::vector<Span>& changed) {
  bool extends_change = false;
  while (span.begin < span.end) {
    const Span run{span.y, span.begin, RunEnd(span)};
    const SeatId previous = OwnerAt({run.begin, run.y});
    if (previous != owner) {
      Transfer(run, previous, owner);
      if (previous != kNobody) players[previous].score -= run.length();
      if (owner != kNobody) players[owner].score += run.length();
      if (extends_change) {
        changed.back().end = run.end;
      } else {
        changed.push_back(run);
      }
    }
    extends_change = previous != owner;
    span.begin = run.end;
  }
}

void Territory::Transfer(Span run, SeatId from, SeatId to) {
  const Cell row = size_.CellAt({0, run.y});
  FillOwners(&owners_[row + run.begin], run.length(), to);

  const uint32_t factor = OwnerTerm(to) - OwnerTerm(from);
  const int gained = (to != kNobody) - (from != kNobody);
  uint64_t* seat_chunks = &chunks_of_seat_[words_per_seat_ * to];
  const uint32_t first_term = CellTerm(row + run.begin);
  uint32_t term = first_term;
  layout_.ForEachPiece(run, [&](ChunkId chunk, Span piece) {
    const uint32_t end_term = CellTerm(row + piece.end);
    chunks_[chunk].hash += (end_term - term) * factor;
    chunks_[chunk].owned_cells += gained * piece.length();
    seat_chunks[chunk / 64] |= uint64_t{1} << (chunk % 64);
    term = end_term;
  });
  hash_ += (term - first_term) * factor;
}

void Territory::FindCells(SeatId seat, std::vector<Span>& spans) {
  const auto first = static_cast<ptrdiff_t>(spans.size());
  for (size_t word = 0; word < words_per_seat_; ++word) {
    uint64_t& chunks = chunks_of_seat_[words_per_seat_ * seat + word];
    for (uint64_t rest = chunks; rest != 0; rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      const Box box = layout_.CellsOf(static_cast<ChunkId>(word * 64 + bit));
      const size_t found_before = spans.size();
      for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left, end = 0; x < box.right; x = end) {
          end = RunEnd({y, x, box.right});
          if (OwnerAt({x, y}) == seat) spans.push_back({y, x, end});
        }
      }
      if (spans.size() == found_before) chunks &= ~(uint64_t{1} << bit);
    }
  }
  std::sort(spans.begin() + first, spans.end());
}

}  // namespace kakomi
