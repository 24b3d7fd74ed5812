#pragma once

#include <cstdint>
#include <vector>

namespace kakomi {

inline constexpr double kFirstRating = 1500;

struct Contender {
  double rating;
  uint32_t rank;  // The lower, the better.
};

// Elo for more than two: each plays a duel with each of the others, and its change is the mean of
// those duels' changes. The changes add up to zero. Requires two contenders or more.
std::vector<double> RatingChanges(const std::vector<Contender>& contenders);

}  // namespace kakomi
