#include "kakomi/store/ratings.h"

#include <cmath>

namespace kakomi {

std::vector<double> RatingChanges(const std::vector<Contender>& contenders) {
  constexpr double kGreatestChange = 32;
  constexpr double kTenfoldLead = 400;
  const size_t count = contenders.size();
  std::vector<double> strengths(count);
  for (size_t i = 0; i < count; ++i) {
    strengths[i] = std::pow(10, (contenders[i].rating - kFirstRating) / kTenfoldLead);
  }
  const double stake = kGreatestChange / static_cast<double>(count - 1);
  std::vector<double> changes(count);
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = 0; b < a; ++b) {
      const bool level = contenders[a].rank == contenders[b].rank;
      const double won = level ? 0.5 : static_cast<double>(contenders[a].rank < contenders[b].rank);
      const double change = stake * (won - strengths[a] / (strengths[a] + strengths[b]));
      changes[a] += change;
      changes[b] -= change;
    }
  }
  return changes;
}

}  // namespace kakomi
