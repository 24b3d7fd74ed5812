#pragma once

#include "kakomi/net/asio.h"
#include "kakomi/net/shard_pool.h"

namespace kakomi {

// Serves the game protocol on a plain socket of that shard, until the connection ends.
void ServeTcp(Socket socket, Peer peer, ShardPool& pool, int shard);

}  // namespace kakomi
