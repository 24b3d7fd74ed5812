#include "kakomi/client/shared_arena.h"

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "kakomi/sync/codec.h"

namespace kakomi::client {

absl::StatusOr<std::shared_ptr<const Arena>> SharedArena(const v1::Map& map) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Arena>> arenas;

  std::string key = map.SerializeAsString();
  const std::lock_guard lock(mutex);
  if (const auto found = arenas.find(key); found != arenas.end()) {
    if (auto arena = found->second.lock()) return arena;
  }
  std::erase_if(arenas, [](const auto& entry) { return entry.second.expired(); });
  auto arena = DecodeMap(map);
  if (arena.ok()) arenas[std::move(key)] = *arena;
  return arena;
}

}  // namespace kakomi::client
