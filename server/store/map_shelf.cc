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

std::string IdOfMapBlock(const std::string& block) {
  return absl::BytesToHexString(DigestOf(block).substr(0, 12));
}

}  // namespace

std::string MapShelf::PathOf(const std::string& id) const {
  return absl::StrCat(folder_, "/", id, kArenaSuffix);
}

absl::Status MapShelf::Add(const std::shared_ptr<const ServedMap>& map) {
  const std::string block = MapBlock(*map->arena);
  const std::string id = IdOfMapBlock(block);
  by_id_.emplace(id, map);
  ids_[map->arena] = id;
  return ReadBlock(id).ok() ? absl::OkStatus() : disk_.Publish(PathOf(id), block);
}

absl::StatusOr<std::shared_ptr<const ServedMap>> MapShelf::Load(const std::string& id) {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  const absl::StatusOr<std::string> bytes = ReadBlock(id);
  KAKOMI_RETURN_IF_ERROR(bytes.status());
  const absl::StatusOr<v1::ReplayBlock> block = DecodeBlock(*bytes);
  KAKOMI_RETURN_IF_ERROR(block.status());
  const auto arena = DecodeMap(block->map());
  KAKOMI_RETURN_IF_ERROR(arena.status());
  const std::shared_ptr<const ServedMap> map = by_id_[id] = ServeMap(*arena);
  ids_[map->arena] = id;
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
  const auto found = ids_.find(map.arena);
  KAKOMI_CHECK(found != ids_.end());
  return found->second;
}

std::shared_ptr<const ServedMap> MapShelf::Serve(const std::shared_ptr<const Arena>& arena) const {
  const auto found = by_id_.find(IdOfMapBlock(MapBlock(*arena)));
  return found != by_id_.end() ? found->second : ServeMap(arena);
}

absl::StatusOr<std::string> MapShelf::ReadBlock(const std::string& id) const {
  absl::StatusOr<std::string> block = ReadWholeFile(PathOf(id));
  if (block.ok() && IdOfMapBlock(*block) != id) {
    return absl::DataLossError(PathOf(id) + " is damaged");
  }
  return block;
}

}  // namespace kakomi
