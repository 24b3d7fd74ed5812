// Replays each fuzzer's corpus, so that what was once found stays fixed.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>

#include "tests/support/paths.h"

namespace kakomi::testing {
namespace {

void ReplayCorpus(const std::string& name, int (*target)(const uint8_t*, size_t)) {
  int inputs = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(SourcePath("tests/fuzz/corpus/" + name))) {
    std::cerr << file.path().filename() << '\n';  // A crash leaves no other trace of its input.
    const std::string input = ReadFile(file.path());
    EXPECT_NO_THROW(target(reinterpret_cast<const uint8_t*>(input.data()), input.size()));
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace

#define KAKOMI_FUZZ_TARGET(name)                      \
  extern "C" int Fuzz_##name(const uint8_t*, size_t); \
  TEST(Corpus, name) { ReplayCorpus(#name, Fuzz_##name); }
#include "fuzz_targets.inc"

}  // namespace kakomi::testing
