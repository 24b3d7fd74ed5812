#pragma once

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

// `request` is a Join, Resume, Spectate or WatchReplay. A player's route holds a reservation, so it
// must be followed.
OrRefusal<Passage> RouteRequest(const v1::ClientMessage& request, const Peer& peer, Shard& shard);

}  // namespace kakomi
