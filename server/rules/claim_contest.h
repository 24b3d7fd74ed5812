#pragma once

#include <absl/types/span.h>

#include <vector>

#include "kakomi/grid/cell.h"
#include "kakomi/rules/ids.h"

namespace kakomi {

// Settles the `home` captures of one tick against each other. A trail's cell goes to its player,
// and any other cell to its claimant if it has just one.
class ClaimContest {
 public:
  struct Share {
    SeatId seat;
    Span span;

    friend constexpr auto operator<=>(const Share&, const Share&) = default;
  };

  void Clear();
  void Enter(SeatId seat, absl::Span<const Span> trail, absl::Span<const Span> claimed);
  void Settle();

  // All that was claimed, won or not.
  absl::Span<const Share> claims() const { return claims_; }
  // Replaces `spans` with what `seat` has won, sorted.
  void WinningsOf(SeatId seat, std::vector<Span>& spans) const;

 private:
  // What starts (above 0) or ends (below) at a point of a sweep along the rows.
  struct Edge {
    Point at;
    int trail_seat;
    int claims;
    int claim_seats;
  };

  std::vector<Edge> edges_;
  std::vector<Share> claims_;
  std::vector<Share> winnings_;
};

}  // namespace kakomi
