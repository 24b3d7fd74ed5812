#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "kakomi/grid/chunks.h"
#include "kakomi/rules/ids.h"

namespace kakomi {

// The owners of the chunks that a client holds. A chunk takes memory once a cell of it is owned.
class MirrorGrid {
 public:
  // Every cell becomes unowned, and every chunk held or none.
  void Reset(GridSize size, bool hold_all);

  const ChunkLayout& layout() const { return layout_; }
  uint32_t hash() const { return hash_; }
  bool Holds(ChunkId chunk) const { return held_[chunk]; }

  SeatId OwnerAt(Point point) const {
    const Chunk* chunk = chunks_[layout_.ChunkAt(point)].get();
    return chunk == nullptr ? kNobody : chunk->owners[SlotOf(point)];
  }

  // Either way the chunk's cells become unowned.
  void SetHeld(ChunkId chunk, bool held);
  // Skips the cells of chunks that are not held.
  void Paint(Span span, SeatId owner);

 private:
  struct Chunk {
    std::array<SeatId, static_cast<size_t>(kChunkSide) * kChunkSide> owners{};
    uint32_t hash = 0;
  };

  static size_t SlotOf(Point point) {
    return (point.y & (kChunkSide - 1)) * kChunkSide + (point.x & (kChunkSide - 1));
  }

  GridSize size_;
  ChunkLayout layout_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::vector<bool> held_;
  uint32_t hash_ = 0;
};

}  // namespace kakomi
