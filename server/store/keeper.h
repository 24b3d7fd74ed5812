#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "kakomi/store/archive.h"
#include "kakomi/store/journal_log.h"
#include "kakomi/store/ledger.h"
#include "kakomi/store/worker.h"

namespace kakomi {

// The background work. Each second it syncs the journals, reads on in them, gives the archive what
// they yield, and removes the segments that nothing needs any more. It sleeps while nothing is
// written.
//
// The journal is its queue: if the archive fails, it stops reading, and nothing piles up in memory.
class Keeper {
 public:
  Keeper(const StorageOptions& options, Archive& archive, const std::vector<SegmentMark>& found);

  void Start(std::vector<JournalLog*> logs);
  void Stop() { worker_.Stop(); }

  // Something has been written. Any thread may call it, and Describe.
  void Poke();
  void Describe(StorageState& state) const;

  // One second's work. Any thread may call it and the rest, and then waits for the disk.
  absl::Status Round();
  // Syncs all that has been appended, and archives what it yields. It fails if a sync has since
  // the last call, because what that left can be read and yet be lost.
  absl::Status CatchUp();
  // Whether the journal, as far as it is synced and read, has the room released in that epoch.
  bool HasRelease(RoomId room, uint32_t epoch);

  // The archive is for one thread at a time.
  template <typename Work>
  auto WithArchive(Work work) {
    const std::lock_guard lock(work_mutex_);
    return work(archive_);
  }

 private:
  struct Segment {
    SegmentMark mark;
    uint64_t read = 0;
  };

  Instant RoundIfDue();
  absl::Status SyncAndReadOn();
  absl::Status ReadSegment(Segment& segment);
  absl::Status StoreHarvest();
  absl::Status Reclaim();
  void Report(const absl::Status& status);

  const StorageOptions& options_;
  const std::string folder_;
  Archive& archive_;
  std::vector<JournalLog*> logs_;

  std::mutex work_mutex_;  // For the archive, and all down to the ledger.
  std::map<uint64_t, Segment> segments_;
  Harvest harvest_;
  Ledger ledger_{&harvest_};
  int64_t failed_syncs_seen_ = 0;
  std::atomic<bool> has_unread_ = false;
  std::atomic<bool> failing_ = false;
  Counter journal_bytes_;

  std::atomic<bool> poked_ = false;
  Instant next_round_;
  Worker worker_;
};

}  // namespace kakomi
