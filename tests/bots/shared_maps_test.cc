#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <tuple>

#include "kakomi/nav/load_arena.h"
#include "tests/bots/games.h"
#include "tests/support/paths.h"

namespace kakomi::testing {
namespace {

constexpr int kSecondsOnEachMap = 120;
// It is stuck if for so long it stays in place or, if it plans, wins nothing.
constexpr int kLongestHalt = 25;
constexpr int kLongestDrought = 400;
// Some of the smallest arenas are little but dead ends.
constexpr uint32_t kUnwinnableCells = 10;

std::vector<MapRequest> SharedMapRequests() {
  std::vector<MapRequest> requests = {
      {.map = SharedPath("maps/wall.map"), .seed = "100,100", .spacing = 10},
      {.map = SharedPath("maps/wall.map"), .seed = "100,100", .spacing = 20}};
  for (const auto& file : std::filesystem::directory_iterator(SharedPath("maps/movingai"))) {
    if (file.path().extension() == ".map") requests.push_back({.map = file.path()});
  }
  for (const auto& map : nlohmann::json::parse(ReadFile(SharedPath("maps/tiled/expected.json")))) {
    if (map["filled"] == map["width"].get<int>() * map["height"].get<int>()) continue;
    requests.push_back({.map = SharedPath("maps/tiled") / map["file"].get<std::string>(),
                        .layer = map["layer"].get<std::string>()});
  }
  return requests;
}

const std::vector<std::shared_ptr<const Arena>>& SharedArenas() {
  static const auto kArenas = [] {
    std::vector<std::shared_ptr<const Arena>> arenas;
    for (const MapRequest& request : SharedMapRequests()) {
      arenas.push_back(LoadArena(request).value());
    }
    return arenas;
  }();
  return kArenas;
}

class SharedMaps : public ::testing::TestWithParam<std::tuple<std::string, const char*>> {};
INSTANTIATE_TEST_SUITE_P(BotsAndRules, SharedMaps,
                         ::testing::Combine(::testing::Values("random", "squares", "cautious",
                                                              "easy", "hard"),
                                            ::testing::Values("loop", "home")));

TEST_P(SharedMaps, NoBotGetsStuck) {
  SKIP_WITHOUT_SHARED("maps");
  const auto& [name, rules] = GetParam();
  const bool plans = name != "random" && name != "squares";
  for (const std::shared_ptr<const Arena>& arena : SharedArenas()) {
    const Series series = SeriesOf({name}, arena, rules, kSecondsOnEachMap);
    const auto game = StartGame(series);
    const Player& player = game->match().board().world.player(1);
    int halt = 0;
    int drought = 0;
    while (!game->match().ended() && halt <= kLongestHalt && drought <= kLongestDrought) {
      const uint32_t score = player.score;
      StepGame(*game);
      halt = player.stepped == Direction::kNone ? halt + 1 : 0;
      const bool has_most = player.score + kUnwinnableCells > arena->floor_cells() * 3 / 4;
      drought = !plans || has_most || player.score > score ? 0 : drought + 1;
    }
    EXPECT_TRUE(game->match().ended())
        << "stuck on " << arena->name() << " at " << player.head.x << ',' << player.head.y
        << " with " << player.score << " of " << arena->floor_cells() << " cells";
  }
}

}  // namespace
}  // namespace kakomi::testing
