#include <gmock/gmock.h>

#include <functional>

#include "kakomi/match/match.h"
#include "tests/sim/kit/arenas.h"
#include "tests/sim/kit/assertions.h"
#include "tests/sim/kit/checks.h"
#include "tests/sim/kit/random_play.h"

namespace kakomi::testing {
namespace {

absl::StatusOr<std::unique_ptr<Match>> RestoreLike(const Match& match,
                                                   const v1::MatchState& state) {
  return Match::Restore(match.setup(), match.board().arena, BuiltInRuleSets(), state);
}

TEST(SavedMatch, PlaysOnExactlyLikeTheOriginal) {
  for (const RuleSet& rules : BuiltInRuleSets()) {
    for (int seed = 0; seed < 16; ++seed) {
      SCOPED_TRACE(rules.name + " " + std::to_string(seed));
      Random random(seed);
      const GridSize size{4 + seed * 4, 3 + seed * 3};
      const auto original = Match::Create(RandomSetup(rules.name, 1 + random.Below(20), random),
                                          RandomArena(size, random), BuiltInRuleSets())
                                .value();
      auto copy = RestoreLike(*original, original->Save()).value();
      for (int tick = 0; tick < 200; ++tick) {
        const v1::TickInputs inputs = RandomInputs(*original, random);
        ASSERT_OK(original->Step(inputs));
        ASSERT_OK(copy->Step(inputs));
        ASSERT_EQ(copy->Hash(), original->Hash()) << "tick " << original->tick();
        if (!random.OneIn(20)) continue;
        copy = RestoreLike(*copy, copy->Save()).value();
        ASSERT_OK(CheckBoard(copy->board()));
      }
      EXPECT_EQ(copy->Save().DebugString(), original->Save().DebugString());
      EXPECT_EQ(copy->Result().DebugString(), original->Result().DebugString());
    }
  }
}

TEST(SavedMatch, ThatCannotBeIsRefused) {
  Random random(3);
  v1::MatchSetup setup = RandomSetup("loop", 6, random);
  setup.mutable_settings()->set_match_seconds(60);
  const auto match = Match::Create(setup, OpenArena({20, 20}), BuiltInRuleSets()).value();
  while (match->tick() < 60) ASSERT_OK(match->Step(RandomInputs(*match, random)));
  ASSERT_OK(RestoreLike(*match, match->Save()).status());

  using State = v1::MatchState;
  const std::function<void(State&)> damages[] = {
      [](State& state) { state.set_hash(state.hash() + 1); },
      [](State& state) { state.clear_chunks(); },
      [](State& state) { state.mutable_chunks(0)->set_id(1); },
      [](State& state) { *state.add_seats() = state.seats(0); },
      [](State& state) { state.mutable_seats(0)->clear_arrival(); },
      [](State& state) { state.mutable_seats(0)->set_heading(static_cast<v1::Direction>(5)); },
      [](State& state) { state.mutable_seats(0)->mutable_player()->set_seat(7); },
      [](State& state) { state.mutable_status()->clear_ticks_left(); },
      [](State& state) { state.mutable_status()->clear_phase(); },
      [](State& state) { state.clear_arrivals(); },
  };
  for (const auto& damage : damages) {
    State state = match->Save();
    damage(state);
    EXPECT_EQ(RestoreLike(*match, state).status().code(), absl::StatusCode::kDataLoss)
        << "damage " << &damage - damages;
  }
}

}  // namespace
}  // namespace kakomi::testing
