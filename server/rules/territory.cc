#include "kakomi/rules/territory.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "kakomi/rules/hash_terms.h"

namespace kakomi {
namespace {

// Blocks of a fixed size compile to vector instructions. A run's last block overlaps the one
// before, which is quicker than finishing cell by cell.
constexpr int kOwnerBlock = 16;

inline void FillOwners(SeatId* owners, int count, SeatId owner) {
  if (count < kOwnerBlock) {
    std::fill_n(owners, count, owner);
    return;
  }
  SeatId* last = owners + count - kOwnerBlock;
  for (; owners < last; owners += kOwnerBlock) std::fill_n(owners, kOwnerBlock, owner);
  std::fill_n(last, kOwnerBlock, owner);
}

inline bool IsBlockOf(const SeatId* owners, SeatId owner) {
  const uint64_t pattern = owner * uint64_t{0x0001'0001'0001'0001};
  const auto differences = [&](int first) {
    uint64_t four_owners = 0;
    std::memcpy(&four_owners, owners + first, sizeof four_owners);
    return four_owners ^ pattern;
  };
  return (differences(0) | differences(4) | differences(8) | differences(12)) == 0;
}

// Sets the bits from `first` to `last`, both included.
inline void SetBits(uint64_t* words, size_t first, size_t last) {
  uint64_t mask = ~uint64_t{0} << (first % 64);
  for (size_t word = first / 64; word < last / 64; ++word, mask = ~uint64_t{0}) words[word] |= mask;
  words[last / 64] |= mask & (~uint64_t{0} >> (63 - last % 64));
}

// How many of the `count` owners equal the first, before one differs.
inline int LengthOfRun(const SeatId* owners, int count) {
  const SeatId owner = owners[0];
  int length = 0;
  if (const int last = count - kOwnerBlock; last >= 0) {
    while (length < last && IsBlockOf(owners + length, owner)) length += kOwnerBlock;
    if (length >= last && IsBlockOf(owners + last, owner)) return count;
  }
  while (length < count && owners[length] == owner) ++length;
  return length;
}

}  // namespace

Territory::Territory(GridSize size, int seats)
    : size_(size),
      layout_(size),
      words_per_seat_((layout_.count() + 63) / 64),
      owners_(size.cells()),
      chunk_hashes_(layout_.count()),
      owned_cells_(layout_.count()),
      chunks_of_seat_(words_per_seat_ * (seats + 1)),
      words_of_seat_(seats + 1) {}

int Territory::RunEnd(Span span) const {
  return span.begin + LengthOfRun(&owners_[size_.CellAt({span.begin, span.y})], span.length());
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
        changed.emplace_back() = run;
      }
    }
    extends_change = previous != owner;
    span.begin = run.end;
  }
}

// Flattened into one loop, what a row costs is mostly its cells.
[[gnu::flatten]] void Territory::Paint(absl::Span<const Span> spans, const BitGrid& floor,
                                       SeatId owner, absl::Span<Player> players,
                                       std::vector<Span>& changed) {
  for (const Span& span : spans) {
    floor.ForEachRun(span, [&](Span run) { Paint(run, owner, players, changed); });
  }
}

void Territory::Transfer(Span run, SeatId from, SeatId to) {
  const Cell row = size_.CellAt({0, run.y});
  FillOwners(&owners_[row + run.begin], run.length(), to);

  const ChunkId first = layout_.ChunkAt({run.begin, run.y});
  const ChunkId last = layout_.ChunkAt({run.end - 1, run.y});
  SetBits(&chunks_of_seat_[words_per_seat_ * to], first, last);
  WordRange& words = words_of_seat_[to];
  words = {std::min(words.begin, first / 64), std::max(words.end, last / 64 + 1)};

  // Each chunk's edge ends one piece's hash term and starts the next one's.
  const uint32_t factor = OwnerTerm(to) - OwnerTerm(from);
  uint32_t* const hashes = &chunk_hashes_[0];
  const uint32_t begin_term = CellTerm(row + run.begin) * factor;
  const uint32_t end_term = CellTerm(row + run.end) * factor;
  uint32_t term = begin_term;
  Cell edge = row + (run.begin | (kChunkSide - 1)) + 1;
  for (size_t chunk = first; chunk < last; ++chunk, edge += kChunkSide) {
    const uint32_t edge_term = CellTerm(edge) * factor;
    hashes[chunk] += edge_term - term;
    term = edge_term;
  }
  hashes[last] += end_term - term;
  hash_ += end_term - begin_term;

  if (const int gained = (to != kNobody) - (from != kNobody); gained != 0) {
    layout_.ForEachPiece(
        run, [&](ChunkId chunk, Span piece) { owned_cells_[chunk] += gained * piece.length(); });
  }
}

void Territory::FindCells(SeatId seat, std::vector<Span>& spans) {
  const auto first = static_cast<ptrdiff_t>(spans.size());
  for (size_t word = words_of_seat_[seat].begin; word < words_of_seat_[seat].end; ++word) {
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

void Territory::ForgetChunks(SeatId seat) {
  const WordRange words = std::exchange(words_of_seat_[seat], {});
  for (size_t word = words.begin; word < words.end; ++word) {
    chunks_of_seat_[words_per_seat_ * seat + word] = 0;
  }
}

}  // namespace kakomi
