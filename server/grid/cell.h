#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

namespace kakomi {

// A cell's address: y * width + x, with y growing downward.
using Cell = uint32_t;

// The longest side of a grid, and its most cells.
inline constexpr int kMaxGridSide = 16384;
inline constexpr int64_t kMaxGridCells = int64_t{4096} * 4096;

// Clockwise, and numbered as on the wire.
enum class Direction : uint8_t { kNone = 0, kUp = 1, kRight = 2, kDown = 3, kLeft = 4 };

inline constexpr std::array<Direction, 4> kDirections = {Direction::kUp, Direction::kRight,
                                                         Direction::kDown, Direction::kLeft};

// 0 for up to 3 for left.
constexpr int IndexOf(Direction direction) { return static_cast<int>(direction) - 1; }

constexpr Direction Rotated(Direction direction, int right_turns) {
  if (direction == Direction::kNone) return direction;
  return kDirections[(IndexOf(direction) + right_turns) & 3];
}
constexpr Direction RightOf(Direction direction) { return Rotated(direction, 1); }
constexpr Direction Opposite(Direction direction) { return Rotated(direction, 2); }
constexpr Direction LeftOf(Direction direction) { return Rotated(direction, 3); }

// 'U', 'R', 'D', 'L', or '.' for none.
constexpr char LetterOf(Direction direction) { return ".URDL"[static_cast<int>(direction)]; }

struct Point {
  int x = 0;
  int y = 0;

  friend constexpr bool operator==(Point, Point) = default;
};

constexpr Point Neighbour(Point point, Direction direction) {
  return {point.x + (direction == Direction::kRight) - (direction == Direction::kLeft),
          point.y + (direction == Direction::kDown) - (direction == Direction::kUp)};
}

inline int ManhattanDistance(Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

// The cells of row `y` from `begin` up to, but not including, `end`.
struct Span {
  int y = 0;
  int begin = 0;
  int end = 0;

  constexpr int length() const { return end - begin; }
  friend constexpr auto operator<=>(const Span&, const Span&) = default;
};

struct GridSize {
  int width = 0;
  int height = 0;

  constexpr Cell cells() const { return static_cast<Cell>(width) * static_cast<Cell>(height); }
  constexpr bool Contains(Point point) const {
    return point.x >= 0 && point.y >= 0 && point.x < width && point.y < height;
  }
  constexpr Cell CellAt(Point point) const { return static_cast<Cell>(point.y * width + point.x); }
  constexpr Point PointOf(Cell cell) const {
    return {static_cast<int>(cell) % width, static_cast<int>(cell) / width};
  }
  friend constexpr bool operator==(GridSize, GridSize) = default;
};

// Whether a grid of these sides is within the limits.
constexpr bool IsValidGridSize(int64_t width, int64_t height) {
  return width > 0 && height > 0 && width <= kMaxGridSide && height <= kMaxGridSide &&
         width * height <= kMaxGridCells;
}

}  // namespace kakomi
