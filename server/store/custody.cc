#include "kakomi/store/custody.h"

#include "kakomi/store/keeper.h"

namespace kakomi {

std::string Custody::ServerId() {
  return keeper_.WithArchive([](const Archive& archive) { return archive.identity(); });
}

absl::Status Custody::Flush() { return keeper_.CatchUp(); }

bool Custody::HasRelease(RoomId room, uint32_t epoch) { return keeper_.HasRelease(room, epoch); }

absl::StatusOr<std::vector<v1::StoredChapter>> Custody::ReadHistory(const std::string& match_id) {
  return keeper_.WithArchive([&](Archive& archive) { return archive.ReadHistory(match_id); });
}

absl::Status Custody::KeepMap(const std::shared_ptr<const ServedMap>& map) {
  return maps_.Add(map);
}

absl::Status Custody::KeepHistories(absl::Span<const v1::RoomTransfer::Parcel* const> parcels) {
  return keeper_.WithArchive([&](Archive& archive) { return archive.KeepHistories(parcels); });
}

absl::StatusOr<bool> Custody::HasVerdict(RoomId room, uint32_t epoch) {
  return keeper_.WithArchive([&](Archive& archive) { return archive.HasVerdict(room, epoch); });
}

absl::StatusOr<bool> Custody::DeclineUnlessTaken(RoomId room, uint32_t epoch) {
  return keeper_.WithArchive(
      [&](Archive& archive) { return archive.DeclineUnlessTaken(room, epoch); });
}

}  // namespace kakomi
