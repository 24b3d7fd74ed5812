#include "kakomi/rules/claim_contest.h"

#include <algorithm>
#include <tuple>

#include "kakomi/grid/spans.h"

namespace kakomi {

void ClaimContest::Clear() {
  edges_.clear();
  claims_.clear();
  winnings_.clear();
}

void ClaimContest::Enter(SeatId seat, absl::Span<const Span> trail,
                         absl::Span<const Span> claimed) {
  for (const Span& span : trail) {
    edges_.push_back({{span.begin, span.y}, seat, 0, 0});
    edges_.push_back({{span.end, span.y}, -seat, 0, 0});
  }
  for (const Span& span : claimed) {
    edges_.push_back({{span.begin, span.y}, 0, 1, seat});
    edges_.push_back({{span.end, span.y}, 0, -1, -seat});
    claims_.push_back({seat, span});
  }
}

// Trails never overlap, and where there is one claim the sum of the claimants is the claimant.
void ClaimContest::Settle() {
  std::sort(edges_.begin(), edges_.end(), [](const Edge& a, const Edge& b) {
    return std::tie(a.at.y, a.at.x) < std::tie(b.at.y, b.at.x);
  });
  Edge sum{};
  for (const Edge& edge : edges_) {
    const int winner = sum.trail_seat != 0 ? sum.trail_seat : sum.claims == 1 ? sum.claim_seats : 0;
    if (winner != 0 && edge.at != sum.at) {
      winnings_.push_back({static_cast<SeatId>(winner), {edge.at.y, sum.at.x, edge.at.x}});
    }
    sum = {edge.at, sum.trail_seat + edge.trail_seat, sum.claims + edge.claims,
           sum.claim_seats + edge.claim_seats};
  }
  std::sort(winnings_.begin(), winnings_.end());
}

void ClaimContest::WinningsOf(SeatId seat, std::vector<Span>& spans) const {
  spans.clear();
  auto share = std::lower_bound(winnings_.begin(), winnings_.end(), Share{seat, {}});
  for (; share != winnings_.end() && share->seat == seat; ++share) spans.push_back(share->span);
  SortAndJoin(spans);
}

}  // namespace kakomi
