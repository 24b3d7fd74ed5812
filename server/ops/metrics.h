#pragma once

#include "kakomi/net/http.h"
#include "kakomi/net/shard_pool.h"
#include "kakomi/store/storage_state.h"

namespace kakomi {

// /metrics, in Prometheus's text format. Shards only count; all the rest is done when someone asks.
// `storage` is empty on a server that stores nothing.
void AddMetricsRoute(HttpRouter& router, const Hub& hub, ShardPool& shards,
                     const std::function<StorageState()>& storage, const std::string& version);

}  // namespace kakomi
