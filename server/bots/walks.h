#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kakomi/bots/cell_mask.h"

namespace kakomi {

// The shortest walks from one cell of a Situation, found breadth first.
class Walks {
 public:
  // `passable` must leave the square's rim clear. Stops at the first cell of `goals` and returns
  // it.
  std::optional<Point> Spread(Point from, const CellMask& passable, const CellMask& goals = {});

  bool Reaches(Point cell) const { return reached_.Has(cell); }
  // These two require Reaches(cell). A walk leaves out the cell that it starts from.
  int StepsTo(Point cell) const { return steps_[SlotOf(cell)]; }
  void AppendWalkTo(Point cell, std::vector<Point>& walk) const;

  // Nearest first, from the start itself.
  int count() const { return count_; }
  Point operator[](int index) const { return PointOf(order_[index]); }

 private:
  static constexpr int kCells = CellMask::kSide * CellMask::kSide;

  static int SlotOf(Point cell) { return cell.y * CellMask::kSide + cell.x; }
  static Point PointOf(int slot) { return {slot % CellMask::kSide, slot / CellMask::kSide}; }

  CellMask reached_;
  int count_ = 0;
  std::array<uint16_t, kCells> order_{};
  std::array<uint16_t, kCells> steps_{};
  std::array<uint16_t, kCells> parent_{};
};

}  // namespace kakomi
