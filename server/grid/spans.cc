#include "kakomi/grid/spans.h"

#include <algorithm>

namespace kakomi {

void SortAndJoin(std::vector<Span>& spans) {
  std::sort(spans.begin(), spans.end());
  size_t kept = 0;
  for (const Span span : spans) {
    if (kept > 0 && spans[kept - 1].y == span.y && spans[kept - 1].end == span.begin) {
      spans[kept - 1].end = span.end;
    } else {
      spans[kept++] = span;
    }
  }
  spans.resize(kept);
}

}  // namespace kakomi
