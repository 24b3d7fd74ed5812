#include "kakomi/nav/load_arena.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "kakomi/map/built_in_maps.h"
#include "kakomi/nav/level.h"
#include "tests/support/paths.h"

namespace kakomi {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(LoadArena, ASizeIsAnOpenField) {
  const auto arena = LoadArena({.map = "30x20"});
  ASSERT_TRUE(arena.ok()) << arena.status();
  EXPECT_EQ((*arena)->name(), "30x20");
  EXPECT_EQ((*arena)->size(), (GridSize{30, 20}));
  EXPECT_EQ((*arena)->floor_cells(), 600);
  EXPECT_THAT(LoadArena({.map = "5000x5000"}).status().ToString(), HasSubstr("past the limit"));
  EXPECT_THAT(LoadArena({.map = "0x5"}).status().ToString(), HasSubstr("empty"));
}

TEST(LoadArena, AnUnknownNameListsTheBuiltInMaps) {
  EXPECT_THAT(LoadArena({.map = "citadell"}).status().ToString(),
              HasSubstr("courtyard, riverside, citadel"));
}

TEST(LoadArena, AFileIsNamedByItsPrintableBaseName) {
  const testing::TempDir folder;
  const std::string path = folder / "庭\x1b\xff.txt";
  testing::WriteFile(path, "..\n");
  EXPECT_EQ(LoadArena({.map = path}).value()->name(), "庭??.txt");
}

TEST(LoadArena, AMapWithNoFloorIsRefusedEvenWithAllRegions) {
  const testing::TempDir folder;
  testing::WriteFile(folder / "solid", "##\n##\n");
  EXPECT_THAT(LoadArena({.map = folder / "solid", .all_regions = true}).status().ToString(),
              HasSubstr("no floor"));
}

TEST(BuiltInMaps, EachIsOneEnclosedRegion) {
  for (const std::string& name : BuiltInMapNames()) {
    const Level level = LoadLevel({.map = name}).value();
    EXPECT_EQ(level.floor, level.clear) << name;
    EXPECT_THAT(level.warnings, IsEmpty()) << name;
  }
}

TEST(BuiltInMaps, TheDefaultHasRoomForItsSeats) {
  for (const int seats : {2, 4, 5, 10, 11, 16, 20, 21, 1000}) {
    const Cell cells = LoadArena({.map = DefaultMapFor(seats)}).value()->floor_cells();
    EXPECT_GE(cells / seats, 400) << seats;
    EXPECT_LE(cells / seats, 1200) << seats;
  }
  EXPECT_EQ(DefaultMapFor(1'000'000), "4096x4096");
}

TEST(SharedMaps, TheWallMapGivesTheGraphsOfTheRules) {
  SKIP_WITHOUT_SHARED("maps/wall.map");
  struct Row {
    const char* seed;
    double spacing;
    int nodes;
    int edges;
  };
  for (const Row& row : {Row{"60,60", 40, 11, 24}, Row{"100,100", 20, 925, 3102},
                         Row{"97,103", 13, 2384, 8596}, Row{"100,100", 10, 4151, 15376},
                         Row{"100,100", 2, 112219, 442632}, Row{"100,100", 1, 453119, 1799962}}) {
    const Level level =
        LoadLevel({testing::SharedPath("maps/wall.map"), row.seed, row.spacing}).value();
    const NavGraph graph = BuildNavGraph(level);
    EXPECT_EQ(graph.CountNodes(), row.nodes) << row.spacing;
    EXPECT_EQ(graph.CountEdges(), row.edges) << row.spacing;
    EXPECT_THAT(level.warnings, IsEmpty()) << row.spacing;
  }
}

}  // namespace
}  // namespace kakomi
