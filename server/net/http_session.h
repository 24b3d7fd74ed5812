#pragma once

#include "kakomi/net/doorway.h"
#include "kakomi/net/stream.h"

namespace kakomi {

// Answers requests from the doorway's routes until the connection ends. With a `shard`, which is
// the stream's own, /ws upgrades to the game protocol.
void ServeHttp(Stream stream, Pass pass, const Doorway& doorway, Shard* shard);

}  // namespace kakomi
