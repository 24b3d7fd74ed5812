#include "kakomi/sync/mirror_grid.h"

#include "kakomi/rules/hash_terms.h"

namespace kakomi {

void MirrorGrid::Reset(GridSize size, bool hold_all) {
  size_ = size;
  layout_ = ChunkLayout(size);
  chunks_.clear();
  chunks_.resize(layout_.count());
  held_.assign(layout_.count(), hold_all);
  hash_ = 0;
}

void MirrorGrid::SetHeld(ChunkId chunk, bool held) {
  if (chunks_[chunk] != nullptr) hash_ -= chunks_[chunk]->hash;
  chunks_[chunk].reset();
  held_[chunk] = held;
}

void MirrorGrid::Paint(Span span, SeatId owner) {
  layout_.ForEachPiece(span, [&](ChunkId id, Span piece) {
    if (!held_[id]) return;
    if (chunks_[id] == nullptr) chunks_[id] = std::make_unique<Chunk>();
    Chunk& chunk = *chunks_[id];
    SeatId* owners = &chunk.owners[SlotOf({piece.begin, piece.y})];
    const Cell first = size_.CellAt({piece.begin, piece.y});
    for (int i = 0; i < piece.length();) {
      const int begin = i;
      const SeatId previous = owners[i];
      while (i < piece.length() && owners[i] == previous) owners[i++] = owner;
      const uint32_t change =
          SpanTerm(first + begin, first + i) * (OwnerTerm(owner) - OwnerTerm(previous));
      chunk.hash += change;
      hash_ += change;
    }
  });
}

}  // namespace kakomi
