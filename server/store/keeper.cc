#include "kakomi/store/keeper.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/match/log.h"
#include "kakomi/store/journal_format.h"

namespace kakomi {
namespace {

constexpr Duration kRoundPeriod = std::chrono::seconds(1);
// Catching up on a long journal must leave time for syncs.
constexpr uint64_t kBytesReadPerRound = 16 << 20;

}  // namespace

Keeper::Keeper(const StorageOptions& options, Archive& archive,
               const std::vector<SegmentMark>& found)
    : options_(options), folder_(DataFolder{options.folder}.journal()), archive_(archive) {
  for (const SegmentMark& mark : found) segments_[mark.number].mark = mark;
}

void Keeper::Start(std::vector<JournalLog*> logs) {
  logs_ = std::move(logs);
  if (!options_.simulated) worker_.Start("keeper", [this] { return RoundIfDue(); });
}

void Keeper::Poke() {
  if (!poked_.exchange(true)) worker_.Poke();
}

// However often it is poked, rounds are a period apart.
Instant Keeper::RoundIfDue() {
  const Instant now = std::chrono::steady_clock::now();
  if (now < next_round_) return next_round_;
  next_round_ = now + kRoundPeriod;
  poked_ = false;
  if (!Round().ok() || has_unread_) return next_round_;

  const std::optional<int64_t> expiry_ms =
      WithArchive([](const Archive& archive) { return archive.next_expiry_ms(); });
  if (!expiry_ms) return kNever;
  return now + std::chrono::milliseconds(*expiry_ms - options_.unix_milliseconds());
}

absl::Status Keeper::Round() {
  const std::lock_guard lock(work_mutex_);
  absl::Status status = SyncAndReadOn();
  if (status.ok()) status = Reclaim();
  // Even after a failure: it may be what frees the disk.
  status.Update(archive_.Expire());
  status.Update(archive_.replay_trouble());

  uint64_t bytes = 0;
  for (const auto& [number, segment] : segments_) bytes += segment.mark.size;
  journal_bytes_.Set(static_cast<int64_t>(bytes));
  Report(status);
  return status;
}

absl::Status Keeper::CatchUp() {
  for (JournalLog* log : logs_) KAKOMI_RETURN_IF_ERROR(log->AwaitBacklog());
  const std::lock_guard lock(work_mutex_);
  do {
    KAKOMI_RETURN_IF_ERROR(SyncAndReadOn());
  } while (has_unread_);
  int64_t failed_syncs = 0;
  for (const JournalLog* log : logs_) failed_syncs += log->failed_syncs();
  if (std::exchange(failed_syncs_seen_, failed_syncs) == failed_syncs) return absl::OkStatus();
  return absl::UnavailableError("the journal in " + folder_ + " could not be synced");
}

bool Keeper::HasRelease(RoomId room, uint32_t epoch) {
  const std::lock_guard lock(work_mutex_);
  const auto found = ledger_.accounts().find(room);
  return found != ledger_.accounts().end() && found->second.released &&
         found->second.epoch == epoch;
}

absl::Status Keeper::SyncAndReadOn() {
  for (JournalLog* log : logs_) {
    for (const SegmentMark& mark : log->Sync()) segments_[mark.number].mark = mark;
  }
  if (!harvest_.empty()) KAKOMI_RETURN_IF_ERROR(StoreHarvest());
  uint64_t bytes = 0;
  has_unread_ = false;
  for (auto& [number, segment] : segments_) {
    if (segment.read == segment.mark.size) continue;
    has_unread_ = bytes >= kBytesReadPerRound;
    if (has_unread_) break;
    bytes += segment.mark.size - segment.read;
    KAKOMI_RETURN_IF_ERROR(ReadSegment(segment));
  }
  return StoreHarvest();
}

absl::Status Keeper::ReadSegment(Segment& segment) {
  const auto file = File::Open(SegmentPath(folder_, segment.mark.number));
  if (absl::IsNotFound(file.status())) {
    LogError(std::string(file.status().message()));
  } else {
    KAKOMI_RETURN_IF_ERROR(file.status());
    const auto frames = (*file)->Read(segment.read, segment.mark.size - segment.read);
    KAKOMI_RETURN_IF_ERROR(frames.status());
    ledger_.Read(segment.mark.number, *frames);
  }
  segment.read = segment.mark.size;
  return absl::OkStatus();
}

absl::Status Keeper::StoreHarvest() {
  KAKOMI_RETURN_IF_ERROR(archive_.Store(harvest_));
  harvest_ = {};
  return absl::OkStatus();
}

// Strictly from the oldest on: a room's closing must not go before its checkpoint.
absl::Status Keeper::Reclaim() {
  const uint64_t needed = ledger_.OldestNeededSegment();
  while (!segments_.empty()) {
    const Segment& oldest = segments_.begin()->second;
    if (oldest.mark.number >= needed || !oldest.mark.complete || oldest.read < oldest.mark.size) {
      break;
    }
    KAKOMI_RETURN_IF_ERROR(options_.disk->Remove(SegmentPath(folder_, oldest.mark.number)));
    KAKOMI_RETURN_IF_ERROR(options_.disk->SyncPath(folder_));
    segments_.erase(segments_.begin());
  }
  return absl::OkStatus();
}

void Keeper::Report(const absl::Status& status) {
  if (failing_.exchange(!status.ok()) != status.ok()) return;
  if (status.ok()) return LogInfo("results and replays are being stored again");
  LogWarning(absl::StrCat(status.message(), "; results and replays wait until it works again"));
}

void Keeper::Describe(StorageState& state) const {
  state.journal_bytes = journal_bytes_.value();
  state.archive_failing = failing_;
}

}  // namespace kakomi
