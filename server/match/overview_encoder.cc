#include "kakomi/match/overview_encoder.h"

#include <algorithm>

#include "kakomi/match/standings.h"
#include "kakomi/sync/framing.h"
#include "kakomi/sync/snapshot.h"
#include "kakomi/v1/wire.pb.h"

namespace kakomi {
namespace {

constexpr size_t kLeaders = 10;
constexpr uint32_t kOverviewSeconds = 2;
constexpr uint32_t kOverviewsPerMinimap = 5;

}  // namespace

void OverviewEncoder::Rank(const Board& board) {
  const auto merit = [&](SeatId seat) {
    return MeritOf(board.seats[seat].points, board.world.player(seat).score,
                   board.seats[seat].knockouts, board.settings.match_seconds() == 0);
  };
  ranking_.clear();
  for (const Player& player : board.world.players()) {
    if (board.seats[player.seat].occupied()) ranking_.push_back(player.seat);
  }
  std::sort(ranking_.begin(), ranking_.end(),
            [&](SeatId a, SeatId b) { return merit(a) != merit(b) ? merit(a) > merit(b) : a < b; });
  ranks_.assign(board.seats.size(), 0);
  for (size_t i = 0; i < ranking_.size(); ++i) {
    const bool level = i > 0 && merit(ranking_[i]) == merit(ranking_[i - 1]);
    ranks_[ranking_[i]] = level ? ranks_[ranking_[i - 1]] : static_cast<uint32_t>(i) + 1;
  }
}

bool OverviewEncoder::Prepare(const Board& board) {
  const Tick period = kOverviewSeconds * board.settings.tick_rate();
  if (board.tick % period != 1) return false;
  Rank(board);
  shared_.clear();
  for (size_t i = 0; i < std::min(ranking_.size(), kLeaders); ++i) {
    const SeatId seat = ranking_[i];
    leader_.set_rank(ranks_[seat]);
    leader_.set_seat(seat);
    *leader_.mutable_profile() = board.seats[seat].profile;
    leader_.set_points(board.seats[seat].points);
    leader_.set_score(board.world.player(seat).score);
    leader_.set_knockouts(board.seats[seat].knockouts);
    AppendField(v1::Overview::kLeadersFieldNumber, leader_, shared_);
  }
  if (board.tick / period % kOverviewsPerMinimap == 0) {
    EncodeMinimap(board, minimap_);
    AppendField(v1::Overview::kMinimapFieldNumber, minimap_, shared_);
  }
  return true;
}

void OverviewEncoder::AppendFor(SeatId seat, std::string& out) {
  v1::Overview own;
  own.set_players(static_cast<uint32_t>(ranking_.size()));
  own.set_rank(ranks_[seat]);
  own_.clear();
  AppendVarint(LengthDelimitedTag(v1::ServerMessage::kOverviewFieldNumber), own_);
  AppendVarint(static_cast<uint32_t>(shared_.size() + own.ByteSizeLong()), own_);
  own_ += shared_;
  own.AppendToString(&own_);
  AppendFrame(own_, out);
}

}  // namespace kakomi
