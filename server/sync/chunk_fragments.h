#pragma once

#include <absl/strings/string_view.h>

#include <cstdint>
#include <string>
#include <vector>

#include "kakomi/sync/board.h"

namespace kakomi {

// Each chunk's part of one tick's diffs, encoded once however many windows hold it. A fragment is a
// serialised Diff, and protobuf reads messages laid end to end as one.
class ChunkFragments {
 public:
  explicit ChunkFragments(const Board& board);

  // Call it after every tick.
  void Update();

  // This tick's paints within a chunk. Like the next, it is good until the next call.
  absl::string_view PaintsOf(ChunkId chunk) const { return BytesOf(chunks_[chunk].paints); }
  // The whole chunk, for a window that it enters.
  absl::string_view ContentsOf(ChunkId chunk);

 private:
  struct Range {
    uint32_t offset = 0;
    uint32_t size = 0;
  };
  struct Fragments {
    Range paints;
    Range contents;
  };
  struct PaintPiece {
    ChunkId chunk;
    uint32_t paint;
    Span span;

    friend auto operator<=>(const PaintPiece&, const PaintPiece&) = default;
  };

  absl::string_view BytesOf(Range range) const {
    return {bytes_.data() + range.offset, range.size};
  }
  void SplitPaints();
  // What has been appended to bytes_ since `offset` belongs to `chunk`.
  Range Keep(ChunkId chunk, size_t offset);

  const Board& board_;
  std::vector<Fragments> chunks_;
  std::vector<ChunkId> used_;
  std::string bytes_;
  std::vector<PaintPiece> pieces_;
  std::vector<Span> spans_;
  v1::Paint paint_;
  v1::Chunk chunk_;
};

}  // namespace kakomi
