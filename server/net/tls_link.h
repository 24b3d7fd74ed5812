#pragma once

#include "kakomi/match/shard.h"
#include "kakomi/net/stream.h"

namespace kakomi {

// Serves the game protocol on a stream whose handshake is done, until the connection ends.
void ServeTls(Stream stream, Peer peer, Shard& shard);

}  // namespace kakomi
