#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "kakomi/ops/config_reader.h"
#include "kakomi/ops/health.h"
#include "kakomi/ops/resources.h"
#include "tests/support/paths.h"

namespace kakomi::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ConfigTest : public ::testing::Test {
 protected:
  ~ConfigTest() override {
    unsetenv("KAKOMI_TICK_RATE");
    unsetenv("KAKOMI_BOTS");
  }

  absl::StatusOr<Invocation> Read(const std::string& toml, std::vector<const char*> flags = {}) {
    const std::string file = folder_ / "k.toml";
    WriteFile(file, toml);
    flags.insert(flags.begin(), {"kakomi-server", "--config", file.c_str()});
    return ReadConfig(static_cast<int>(flags.size()), flags.data(), "1.2.3");
  }

  std::string ErrorOf(const std::string& toml) {
    return std::string(Read(toml).status().message());
  }

 private:
  TempDir folder_;
};

TEST_F(ConfigTest, AFlagBeatsAVariableWhichBeatsTheFile) {
  setenv("KAKOMI_TICK_RATE", "30", 1);
  setenv("KAKOMI_BOTS", "3", 1);
  const Config config = Read("tick-rate = 20\nbots = 2\nmatch_size = 9\n", {"--bots=4"})->config;
  EXPECT_EQ(config.bots, 4);
  EXPECT_EQ(config.tick_rate, 30);
  EXPECT_EQ(config.match_size, 9);
}

TEST_F(ConfigTest, MistakesNameTheirPlace) {
  EXPECT_THAT(ErrorOf("bots = 1\ntick-rat = 2\n"), HasSubstr("k.toml:2: unknown key \"tick-rat\""));
  EXPECT_THAT(ErrorOf("bots = 1.5"), HasSubstr("k.toml:1: bots must be a whole number"));
  EXPECT_THAT(ErrorOf("bots = []"), HasSubstr("k.toml:1: bots takes one value"));
  EXPECT_THAT(ErrorOf("\n[server]\nbots = 1"), HasSubstr("k.toml:2: unknown table [server]"));
  EXPECT_THAT(ErrorOf("\n\nmap = \"open"), HasSubstr("k.toml:3: "));
  setenv("KAKOMI_BOTS", "many", 1);
  EXPECT_THAT(ErrorOf(""), HasSubstr("KAKOMI_BOTS must be a whole number"));
}

TEST_F(ConfigTest, ListsMayBeRepeatedOrJoinedOrEmptied) {
  const Config config =
      Read("exempt-network = []", {"--allow-origin=a, b", "--allow-origin", "c", "--seed", "-5,-7"})
          ->config;
  EXPECT_THAT(config.allow_origin, ElementsAre("a", "b", "c"));
  EXPECT_THAT(config.exempt_networks, ElementsAre());
  EXPECT_EQ(config.map.seed, "-5,-7");
}

TEST_F(ConfigTest, WhatItPrintsItReadsBack) {
  const std::string printed = Read("", {"--print-config", "--map=a \"b\"\\c.tmx", "--spacing=0.1",
                                        "--flip-y", "--trusted-proxy=10.0.0.1,10.0.0.2"})
                                  ->printout;
  EXPECT_THAT(printed, HasSubstr("flip-y = true"));
  EXPECT_EQ(Read(printed, {"--print-config"})->printout, printed);
  EXPECT_EQ(Read(printed)->config.map.map, "a \"b\"\\c.tmx");
  EXPECT_EQ(Read(printed)->config.map.spacing, 0.1);
}

TEST_F(ConfigTest, ItPrintsNoPassword) {
  EXPECT_THAT(Read("redis = 'redis://ann:open@sesame@cache/2'", {"--print-config"})->printout,
              HasSubstr("redis://ann:***@cache/2"));
}

TEST_F(ConfigTest, AFileWithNoEndIsRefused) {
  const std::array<const char*, 2> flags = {"kakomi-server", "--config=/dev/zero"};
  EXPECT_THAT(std::string(ReadConfig(flags.size(), flags.data(), "").status().message()),
              HasSubstr("/dev/zero: the file is past the limit"));
}

TEST(CpuQuota, IsTheTightestOnTheWayToTheRoot) {
  const TempDir root;
  std::filesystem::create_directories(root / "pod/container");
  WriteFile(root / "pod/container/cpu.max", "max 100000\n");
  EXPECT_EQ(CpuQuota(root.path(), "/pod/container"), std::nullopt);
  WriteFile(root / "pod/cpu.max", "150000 100000\n");
  WriteFile(root / "cpu.max", "400000 100000\n");
  EXPECT_EQ(CpuQuota(root.path(), "/pod/container"), 1.5);
}

TEST(CpuQuota, ReadsTheOlderFiles) {
  const TempDir root;
  std::filesystem::create_directories(root / "cpu");
  WriteFile(root / "cpu/cpu.cfs_period_us", "100000\n");
  WriteFile(root / "cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CpuQuota(root.path(), "/"), std::nullopt);
  WriteFile(root / "cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(CpuQuota(root.path(), "/"), 0.5);
}

TEST(Pulse, FailsOnlyForAShardThatIsLongOverdue) {
  const Instant now = Instant() + std::chrono::hours(1);
  ShardStats stats;
  EXPECT_EQ(CheckPulse(3, stats, now), std::nullopt);
  stats.due = now - std::chrono::seconds(1);
  EXPECT_EQ(CheckPulse(3, stats, now), std::nullopt);
  stats.due = now - std::chrono::seconds(6);
  EXPECT_EQ(CheckPulse(3, stats, now), "Shard 3 has not ticked for 6000 ms.");
}

}  // namespace
}  // namespace kakomi::testing
