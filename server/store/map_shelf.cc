#include "kakomi/store/map_shelf.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "kakomi/grid/check.h"
#include "kakomi/match/secrets.h"
#include "kakomi/store/replay_format.h"
#include "kakomi/sync/codec.h"

namespace kakomi {
namespace {

constexpr absl::string_view kArenaSuffix = ".arena";

}  // namespace

std::string IdOfMapBlock(const std::string& block) {
  return absl::BytesToHexString(DigestOf(block).substr(0, 12));
}

absl::StatusOr<std::shared_ptr<const ServedMap>> ServeMapBlock(const std::string& block) {
  const absl::StatusOr<v1::ReplayBlock> decoded = DecodeBlock(block);
  KAKOMI_RETURN_IF_ERROR(decoded.status());
  const auto arena = DecodeMap(decoded->map());
  KAKOMI_RETURN_IF_ERROR(arena.status());
  return ServeMap(*arena);
}

std::string MapShelf::PathOf(const std::string& id) const {
  return absl::StrCat(folder_, "/", id, kArenaSuffix);
}

absl::Status MapShelf::Add(const std::shared_ptr<const ServedMap>& map) {
  const std::string block = MapBlock(*map->arena);
  const std::string id = IdOfMapBlock(block);
  if (!ReadBlock(id).ok()) KAKOMI_RETURN_IF_ERROR(disk_.Publish(PathOf(id), block));
  const std::lock_guard lock(mutex_);
  by_id_.emplace(id, map);
  ids_.emplace(map->arena, id);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const ServedMap>> MapShelf::Load(const std::string& id) {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  const absl::StatusOr<std::string> bytes = ReadBlock(id);
  KAKOMI_RETURN_IF_ERROR(bytes.status());
  const auto map = ServeMapBlock(*bytes);
  KAKOMI_RETURN_IF_ERROR(map.status());
  by_id_[id] = *map;
  ids_[(*map)->arena] = id;
  return map;
}

void MapShelf::Prune(const std::set<std::string>& in_use) {
  const auto names = ListFolder(folder_, kArenaSuffix);
  if (!names.ok()) return;
  for (const std::string& name : *names) {
    const std::string id(absl::StripSuffix(name, kArenaSuffix));
    if (!in_use.contains(id) && !by_id_.contains(id)) disk_.Remove(PathOf(id)).IgnoreError();
  }
}

const std::string& MapShelf::IdOf(const ServedMap& map) const {
  const std::lock_guard lock(mutex_);
  const auto found = ids_.find(map.arena);
  KAKOMI_CHECK(found != ids_.end());
  return found->second;
}

std::shared_ptr<const ServedMap> MapShelf::Serve(const std::shared_ptr<const Arena>& arena) const {
  const std::string id = IdOfMapBlock(MapBlock(*arena));
  std::unique_lock lock(mutex_);
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  lock.unlock();
  return ServeMap(arena);
}

absl::StatusOr<std::string> MapShelf::ReadBlock(const std::string& id) const {
  absl::StatusOr<std::string> block = ReadWholeFile(PathOf(id));
  if (block.ok() && IdOfMapBlock(*block) != id) {
    return absl::DataLossError(PathOf(id) + " is damaged");
  }
  return block;
}

}  // namespace kakomi
