#include "kakomi/match/standings.h"

#include <algorithm>

namespace kakomi {

void RankStays(bool endless, std::vector<v1::Stay>& stays) {
  const auto merit = [&](const v1::Stay& stay) {
    const v1::Standing& standing = stay.standing();
    return MeritOf(standing.points(), standing.score(), standing.knockouts(), endless);
  };
  std::sort(stays.begin(), stays.end(), [&](const v1::Stay& a, const v1::Stay& b) {
    return merit(a) != merit(b) ? merit(a) > merit(b) : a.arrival() < b.arrival();
  });
  for (size_t i = 0; i < stays.size(); ++i) {
    const bool level = i > 0 && merit(stays[i]) == merit(stays[i - 1]);
    stays[i].mutable_standing()->set_rank(level ? stays[i - 1].standing().rank()
                                                : static_cast<uint32_t>(i) + 1);
  }
}

}  // namespace kakomi
