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

int Territory::FindFirstOwned(SeatId seat, Span span) const {
  const SeatId* row = &owners_[size_.CellAt({0, span.y})];
  for (int x = span.begin; x < span.end;) {
    const ChunkId chunk = layout_.ChunkAt({x, span.y});
    const int bit = static_cast<int>(chunk % 64);
    const uint64_t ahead = chunks_of_seat_[words_per_seat_ * seat + chunk / 64] >> bit;
    const int chunk_left = x - x % kChunkSide;
    if (const int empty = std::min(std::countr_zero(ahead), 64 - bit); empty > 0) {
      x = chunk_left + empty * kChunkSide;
      continue;
    }
    for (const int end = std::min(span.end, chunk_left + kChunkSide); x < end; ++x) {
      if (row[x] == seat) return x;
    }
  }
  return span.end;
}

int Territory::FindLastOwned(SeatId seat, Span span) const {
  const SeatId* row = &owners_[size_.CellAt({0, span.y})];
  for (int x = span.end - 1; x >= span.begin;) {
    const ChunkId chunk = layout_.ChunkAt({x, span.y});
    const int bit = static_cast<int>(chunk % 64);
    const uint64_t behind = chunks_of_seat_[words_per_seat_ * seat + chunk / 64] << (63 - bit);
    const int chunk_left = x - x % kChunkSide;
    if (const int empty = std::min(std::countl_zero(behind), bit + 1); empty > 0) {
      x = chunk_left - (empty - 1) * kChunkSide - 1;
      continue;
    }
    for (const int begin = std::max(span.begin, chunk_left); x >= begin; --x) {
      if (row[x] == seat) return x;
    }
  }
  return span.begin - 1;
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
        ForEachRun({y, box.left, box.right}, [&](Span run, SeatId owner) {
          if (owner == seat) spans.push_back(run);
        });
      }
      if (spans.size() == found_before) chunks &= ~(uint64_t{1} << bit);
    }
  }
  std::sort(spans.begin() + first, spans.end());
}

// Writing only what is set leaves untouched pages unmapped.
void Territory::ForgetChunks(SeatId seat) {
  for (size_t word = 0; word < words_per_seat_; ++word) {
    uint64_t& chunks = chunks_of_seat_[words_per_seat_ * seat + word];
    if (chunks != 0) chunks = 0;
  }
}

}  // namespace kakomi
