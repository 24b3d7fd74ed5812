// How a Room is let go to another server, and taken back if that one declines.

#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/match/room.h"
#include "kakomi/match/shard.h"

namespace kakomi {

void Room::Release(v1::Release release) {
  KAKOMI_CHECK(!release_);
  // One who has no token yet could not take its seat along.
  for (SeatId seat = 1; seat <= seating_.seats(); ++seat) {
    if (audience_.AwaitsFirstGreeting(seating_[seat].client)) Unseat(seat, OutOfReach());
  }
  ++epoch_;
  release_ = std::move(release);
  UpdateListing();
  shard_.recorder().MatchOpened(*this);
}

void Room::Reclaim() {
  KAKOMI_CHECK(release_.has_value());
  release_.reset();
  clock_.SkipTo(shard_.environment().Now());
  shard_.hub().lobby.ClaimAgain(listing_->id());
  HoldForPlayers(shard_.hub().limits.recovery_hold);
  UpdateListing();
  shard_.recorder().MatchOpened(*this);
}

void Room::Disperse() {
  KAKOMI_CHECK(release_.has_value());
  Refusal reason = OutOfReach();
  reason.fatal = true;
  for (SeatId seat = 1; seat <= seating_.seats(); ++seat) {
    const ClientId client = seating_[seat].client;
    if (client == kNoClient) continue;
    Detach(client, /*for_good=*/false);
    shard_.courier().Dismiss(client, reason);
  }
  audience_.DismissAll(reason);
}

void Room::SeeOff(const v1::Redirect& peer) {
  KAKOMI_CHECK(release_.has_value());
  finished_ = true;
  shard_.hub().lobby.Unlist(listing_->id());
  audience_.DismissAll(RedirectTo(peer));
  shard_.recorder().RoomClosed(*this, /*failed=*/false);
}

}  // namespace kakomi
