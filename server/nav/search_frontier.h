#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kakomi/grid/cell.h"
#include "kakomi/nav/bearing.h"

namespace kakomi {

// A length in units of 2^-32 cells. Whole numbers make equal paths tie exactly, on every machine.
using PathCost = uint64_t;

// A node that a search has reached.
struct SearchVisit {
  PathCost cost = 0;
  Point at;
  uint32_t parent = 0;  // The start is its own parent.
  Bearing arrival = 0;
};

// The visits of one A* search, and the order in which to expand them. They are found through a hash
// table, so the memory follows the size of the largest search so far and not that of the map.
class SearchFrontier {
 public:
  void Clear();

  // Records `visit` and returns its index, unless its cell was reached as cheaply before.
  std::optional<uint32_t> Offer(const SearchVisit& visit, PathCost still_to_go);
  // The waiting visit with the least cost plus distance to go.
  std::optional<uint32_t> TakeBest();

  const SearchVisit& operator[](uint32_t index) const { return visits_[index]; }

 private:
  struct Slot {
    uint32_t key = 0;  // 0 in a free slot.
    uint32_t visit = 0;
  };
  struct Waiting {
    PathCost estimate = 0;
    PathCost cost = 0;
    uint32_t visit = 0;
  };
  struct ComesLater;

  Slot& SlotFor(Point at);
  void Grow();

  std::vector<SearchVisit> visits_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> used_slots_;
  std::vector<Waiting> heap_;
};

}  // namespace kakomi
