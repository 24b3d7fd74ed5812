#pragma once

#include <absl/types/span.h>

#include <string>
#include <vector>

#include "kakomi/grid/chunks.h"
#include "kakomi/rules/world.h"
#include "kakomi/v1/state.pb.h"

namespace kakomi::bench {

// The baseline: a capture by a 4-way queue fill that takes one cell at a time. It keeps the same
// books as the rules (owners, scores, hashes by chunk) and encodes the same paint. To be fair to
// it, it works in the loop's bounding box, reuses its buffers and never divides.
class QueueFill {
 public:
  explicit QueueFill(const Arena& arena);

  void Capture(SeatId seat, Point start, absl::Span<const Direction> loop);

  uint32_t hash() const { return hash_; }
  uint32_t score(SeatId seat) const { return scores_[seat]; }
  const v1::Diff& diff() const { return diff_; }

 private:
  enum class State : uint8_t { kUnseen, kSeen, kChanged };

  struct Chunk {
    uint32_t hash = 0;
    uint32_t owned_cells = 0;
  };

  // A cell of the bounding box.
  struct Spot {
    uint16_t x;
    uint16_t y;
  };

  void Encode(SeatId seat, int loop_length);

  const Arena& arena_;
  ChunkLayout layout_;
  std::vector<SeatId> owners_;
  std::vector<Chunk> chunks_;
  uint32_t scores_[3] = {};
  uint32_t hash_ = 0;
  Box box_;
  std::vector<State> states_;
  std::vector<Spot> queue_;
  std::vector<Span> changed_;
  v1::Diff diff_;
  std::string bytes_;
};

}  // namespace kakomi::bench
