#pragma once

#include <vector>

#include "kakomi/grid/cell.h"

namespace kakomi {

// Sorts disjoint spans, and joins those that touch within a row.
void SortAndJoin(std::vector<Span>& spans);

}  // namespace kakomi
