#include "kakomi/map/read_map.h"
#include "kakomi/map/text_grid.h"
#include "tests/fuzz/map_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const kakomi::SourceText source = kakomi::testing::FuzzedSource(data, size);
  kakomi::testing::CheckFuzzedMap(kakomi::ReadTextGrid(source));
  // This is also the format that the guess by content falls back to.
  kakomi::testing::CheckFuzzedMap(kakomi::ReadMap(source));
  return 0;
}
