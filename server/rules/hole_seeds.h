#pragma once

#include <cstdint>
#include <vector>

#include "kakomi/rules/world.h"

namespace kakomi {

// For each player, cells where its territory may have a hole: a region with floor in it that the
// territory shuts in. Every hole has a seed, so a capture need look nowhere else. A seed too many
// costs a little time and changes no result.
class HoleSeeds {
 public:
  // Notes a run of cells that `seat` does not own.
  void Add(SeatId seat, Span span);
  // Forgets the seeds of `seat`, and puts them in `seeds` if that is given.
  void Take(SeatId seat, std::vector<Point>* seeds);
  // Starts afresh from the owners alone.
  void Rebuild(const World& world);

 private:
  using Link = uint32_t;
  static constexpr Link kEnd = 0;

  struct Node {
    Span span;
    Link next = kEnd;
  };

  // The lists share one pool, which soon stops growing; a vector for each seat would not.
  std::vector<Node> nodes_{Node{}};
  std::vector<Link> first_of_seat_;
  Link first_free_ = kEnd;
};

}  // namespace kakomi
