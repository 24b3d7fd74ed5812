#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kakomi/v1/record.pb.h"

namespace kakomi {

// What players are ranked by, the greater first: points, or in an endless match score, and then
// knock-outs.
using Merit = std::pair<uint64_t, uint32_t>;

inline Merit MeritOf(uint64_t points, uint32_t score, uint32_t knockouts, bool endless) {
  return {endless ? score : points, knockouts};
}

// Sorts the best first, and sets ranks. Players who are level share one.
void RankStays(bool endless, std::vector<v1::Stay>& stays);

}  // namespace kakomi
