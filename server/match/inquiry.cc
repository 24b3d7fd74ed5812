// Which requests may belong on another server of the fleet.

#include "kakomi/match/admission.h"
#include "kakomi/match/shard.h"

namespace kakomi {
namespace {

std::optional<Inquiry> UnlessHere(const ListingPtr& room, std::string claim,
                                  Inquiry::Kind kind = Inquiry::Kind::kRoom) {
  if (room != nullptr && !room->released) return std::nullopt;
  return Inquiry{kind, std::move(claim)};
}

std::optional<Inquiry> InquiryForCode(const std::string& code, const Lobby& lobby) {
  return UnlessHere(lobby.FindCode(code), CodeClaim(code));
}

// A newcomer who has been sent here stays if it can, so that nobody goes round in circles.
std::optional<Inquiry> InquiryForNewcomer(const std::string& subject, bool redirected,
                                          const Lobby& lobby) {
  if (lobby.HoldsSeat(subject) || (redirected && !lobby.CheckRoomForNewcomer()))
    return std::nullopt;
  const bool may_have_seat = !subject.empty() && !redirected;
  return Inquiry{Inquiry::Kind::kNewcomer, may_have_seat ? SubjectClaim(subject) : "", redirected};
}

}  // namespace

std::optional<Inquiry> InquiryFor(const v1::ClientMessage& request, const AccessClaims& claims,
                                  const Peer& peer, bool redirected, Shard& shard) {
  const Lobby& lobby = shard.hub().lobby;
  if (lobby.directory() == nullptr) return std::nullopt;
  if (request.has_resume()) {
    const std::optional<SeatAddress> seat = SeatOfResumeToken(request.resume().resume_token());
    if (!seat) return std::nullopt;
    return UnlessHere(lobby.FindRoom(seat->room), RoomClaim(seat->room), Inquiry::Kind::kSeat);
  }
  if (request.has_watch_replay()) {
    if (redirected) return std::nullopt;
    return Inquiry{Inquiry::Kind::kReplay, ReplayClaim(request.watch_replay().match_id())};
  }
  if (!claims.room.empty()) return InquiryForCode(claims.room, lobby);

  const v1::Join& join = request.join();
  const v1::Spectate& spectate = request.spectate();
  if (join.has_code() || spectate.has_code()) {
    if (!shard.hub().gate.MayGuessCode(peer, shard.environment().Now())) return std::nullopt;
    return InquiryForCode(NormalRoomCode(join.has_code() ? join.code() : spectate.code()), lobby);
  }
  if (spectate.has_match_id()) {
    return UnlessHere(lobby.FindMatch(spectate.match_id()), MatchClaim(spectate.match_id()));
  }
  if (request.has_spectate()) {
    if (redirected && !lobby.CheckRoomForWatcher()) return std::nullopt;
    return Inquiry{Inquiry::Kind::kWatcher};
  }
  // A host gets its room where it asks, as long as that server has space.
  if (join.has_create()) return InquiryForNewcomer("", /*redirected=*/true, lobby);
  return InquiryForNewcomer(claims.subject, redirected, lobby);
}

}  // namespace kakomi
