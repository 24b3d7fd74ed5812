#include "kakomi/play/roster.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

namespace kakomi::play {

std::vector<v1::Standing> RankPlayers(const Mirror& mirror) {
  std::vector<v1::Standing> standings;
  for (const Player* listed : mirror.players()) {
    const MirrorPlayer& player = *mirror.FindPlayer(listed->seat);
    v1::Standing& standing = standings.emplace_back();
    standing.set_seat(player.seat);
    *standing.mutable_profile() = player.profile;
    standing.set_points(player.points);
    standing.set_score(player.score);
    standing.set_knockouts(player.knockouts);
  }
  const bool endless = mirror.settings().match_seconds() == 0;
  const auto merit = [&](const v1::Standing& standing) {
    return std::pair(endless ? standing.score() : standing.points(), standing.knockouts());
  };
  std::stable_sort(standings.begin(), standings.end(),
                   [&](const auto& a, const auto& b) { return merit(a) > merit(b); });
  for (size_t i = 0; i < standings.size(); ++i) {
    const bool level = i > 0 && merit(standings[i]) == merit(standings[i - 1]);
    standings[i].set_rank(level ? standings[i - 1].rank() : i + 1);
  }
  return standings;
}

std::string NameOf(const Mirror& mirror, uint32_t seat) {
  const MirrorPlayer* player = mirror.FindPlayer(static_cast<SeatId>(seat));
  return player == nullptr ? "someone" : player->profile.name();
}

std::string Describe(const v1::Knockout& knockout, const Mirror& mirror, SeatId self) {
  const bool mine = knockout.seat() == self;
  const bool by_another = knockout.by() != kNobody && knockout.by() != knockout.seat();
  const std::string victim = mine ? "You" : NameOf(mirror, knockout.seat());
  const std::string rival = knockout.by() == self ? "you" : NameOf(mirror, knockout.by());
  const std::string was = absl::StrCat(victim, mine ? " were" : " was");
  const std::string by = by_another ? " by " + rival : "";
  switch (knockout.cause()) {
    case v1::KNOCKOUT_CAUSE_HEAD_ON:
      return absl::StrCat(victim, " crashed head-on", by_another ? " into " + rival : "");
    case v1::KNOCKOUT_CAUSE_ENCLOSED:
      return absl::StrCat(was, " enclosed", by);
    case v1::KNOCKOUT_CAUSE_CUT:
      if (knockout.by() == knockout.seat()) {
        return absl::StrCat(victim, " ran into ", mine ? "your" : "their", " own trail");
      }
      return absl::StrCat(was, " cut off", by);
    case v1::KNOCKOUT_CAUSE_WALL:
      return absl::StrCat(victim, " hit a wall");
    case v1::KNOCKOUT_CAUSE_LANDLESS:
      return absl::StrCat(was, " left landless", by);
    default:
      return absl::StrCat(was, " knocked out", by);
  }
}

}  // namespace kakomi::play
