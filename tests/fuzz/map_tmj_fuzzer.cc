#include "kakomi/map/tiled_map.h"
#include "tests/fuzz/map_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const kakomi::SourceText source = kakomi::testing::FuzzedSource(data, size);
  kakomi::testing::CheckFuzzedMap(kakomi::ReadTmj(source, ""));
  return 0;
}
