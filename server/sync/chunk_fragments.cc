#include "kakomi/sync/chunk_fragments.h"

#include <algorithm>

#include "kakomi/sync/codec.h"
#include "kakomi/sync/framing.h"

namespace kakomi {

ChunkFragments::ChunkFragments(const Board& board)
    : board_(board), chunks_(board.world.territory().layout().count()) {}

void ChunkFragments::SplitPaints() {
  const TickEvents& events = board_.world.events();
  const ChunkLayout& layout = board_.world.territory().layout();
  pieces_.clear();
  for (uint32_t index = 0; index < events.paints.size(); ++index) {
    const Paint& paint = events.paints[index];
    if (paint.span_count == 0) {
      pieces_.push_back({layout.ChunkAt(board_.world.player(paint.owner).head), index, {}});
    }
    for (const Span& span : events.SpansOf(paint)) {
      layout.ForEachPiece(span, [&](ChunkId chunk, Span piece) {
        pieces_.push_back({chunk, index, piece});
      });
    }
  }
  std::sort(pieces_.begin(), pieces_.end());
}

void ChunkFragments::Update() {
  for (const ChunkId chunk : used_) chunks_[chunk] = {};
  used_.clear();
  bytes_.clear();
  SplitPaints();
  for (auto piece = pieces_.begin(); piece != pieces_.end();) {
    const ChunkId chunk = piece->chunk;
    const size_t offset = bytes_.size();
    while (piece != pieces_.end() && piece->chunk == chunk) {
      const uint32_t index = piece->paint;
      spans_.clear();
      for (; piece != pieces_.end() && piece->chunk == chunk && piece->paint == index; ++piece) {
        if (piece->span.length() > 0) spans_.push_back(piece->span);
      }
      EncodePaint(board_.world.events().paints[index], spans_, board_.world.size(), paint_);
      AppendField(v1::Diff::kPaintsFieldNumber, paint_, bytes_);
    }
    chunks_[chunk].paints = Keep(chunk, offset);
  }
}

absl::string_view ChunkFragments::ContentsOf(ChunkId chunk) {
  Range& contents = chunks_[chunk].contents;
  if (contents.size == 0) {
    const size_t offset = bytes_.size();
    EncodeChunk(board_.world.territory(), chunk, chunk_);
    AppendField(v1::Diff::kChunksFieldNumber, chunk_, bytes_);
    contents = Keep(chunk, offset);
  }
  return BytesOf(contents);
}

ChunkFragments::Range ChunkFragments::Keep(ChunkId chunk, size_t offset) {
  used_.push_back(chunk);
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(bytes_.size() - offset)};
}

}  // namespace kakomi
