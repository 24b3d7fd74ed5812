#include "kakomi/nav/jump_stops.h"

#include <bit>

namespace kakomi {
namespace {

// The floor bits of 64 cells of a row, and of the cells to the left and right of each.
struct FloorWord {
  uint64_t here = 0;
  uint64_t left = 0;
  uint64_t right = 0;
};

FloorWord FloorWordAt(const BitGrid& floor, size_t word, int y) {
  if (y < 0 || y >= floor.size().height) return {};
  const absl::Span<const uint64_t> row = floor.Row(y);
  const uint64_t before = word > 0 ? row[word - 1] : 0;
  const uint64_t after = word + 1 < row.size() ? row[word + 1] : 0;
  return {row[word], row[word] << 1 | before >> 63, row[word] >> 1 | after << 63};
}

}  // namespace

JumpStops::JumpStops(const BitGrid& floor)
    : right_(floor.size()),
      left_(floor.size()),
      down_({floor.size().height, floor.size().width}),
      up_(down_.size()) {
  for (int y = 0; y < floor.size().height; ++y) AddRowStops(floor, y);
}

void JumpStops::StopEveryRunAt(Point cell) {
  right_.Set(cell);
  left_.Set(cell);
  down_.Set({cell.y, cell.x});
  up_.Set({cell.y, cell.x});
}

void JumpStops::AddRowStops(const BitGrid& floor, int y) {
  for (size_t word = 0; word < floor.Row(y).size(); ++word) {
    const FloorWord above = FloorWordAt(floor, word, y - 1);
    const FloorWord row = FloorWordAt(floor, word, y);
    const FloorWord below = FloorWordAt(floor, word, y + 1);
    // A run that comes from floor stops at a wall, and where a wall beside it has just ended.
    const auto mark = [&](BitGrid& stops, bool transposed, uint64_t behind, uint64_t opening) {
      for (uint64_t bits = behind & (~row.here | opening); bits != 0; bits &= bits - 1) {
        const int x = static_cast<int>(word * 64) + std::countr_zero(bits);
        if (x < floor.size().width) stops.Set(transposed ? Point{y, x} : Point{x, y});
      }
    };
    mark(right_, false, row.left, (above.here & ~above.left) | (below.here & ~below.left));
    mark(left_, false, row.right, (above.here & ~above.right) | (below.here & ~below.right));
    mark(down_, true, above.here, (row.left & ~above.left) | (row.right & ~above.right));
    mark(up_, true, below.here, (row.left & ~below.left) | (row.right & ~below.right));
  }
}

}  // namespace kakomi
