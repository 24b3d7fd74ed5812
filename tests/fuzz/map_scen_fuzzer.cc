#include "kakomi/map/moving_ai.h"
#include "tests/fuzz/map_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr kakomi::GridSize kSize{8, 8};
  const auto queries =
      kakomi::ReadMovingAiQueries(kakomi::testing::FuzzedSource(data, size), kSize);
  if (!queries.ok()) {
    kakomi::testing::CheckMapError(queries.status());
    return 0;
  }
  for (const kakomi::PathQuery& query : *queries) {
    KAKOMI_CHECK(kSize.Contains(query.from) && kSize.Contains(query.to));
  }
  return 0;
}
