#pragma once

#include <optional>

#include "kakomi/match/access_token.h"
#include "kakomi/match/gate.h"
#include "kakomi/match/lobby.h"
#include "kakomi/match/venue.h"

// Decides whether, and to where, a client's request takes it.
namespace kakomi {

struct Passage {
  int shard = 0;
  VenueId venue = 0;
  // A crowd's sockets stay where they are, so that all shards share its sends.
  bool draws_sockets = false;
  Admission admission;
};

// Checks the rate of joins and the access token. `request` is a Join, Resume, Spectate or
// WatchReplay.
OrRefusal<AccessClaims> VetRequest(const v1::ClientMessage& request, const Peer& peer,
                                   Shard& shard);

// In a fleet, what to ask the directory before the request is routed here, if anything.
std::optional<Inquiry> InquiryFor(const v1::ClientMessage& request, const AccessClaims& claims,
                                  const Peer& peer, bool redirected, Shard& shard);

// A player's route holds a reservation, so it must be followed.
OrRefusal<Passage> RouteRequest(const v1::ClientMessage& request, const AccessClaims& claims,
                                const Peer& peer, Shard& shard);

}  // namespace kakomi
