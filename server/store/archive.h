#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "kakomi/match/stats.h"
#include "kakomi/store/data_folder.h"
#include "kakomi/store/database.h"
#include "kakomi/store/harvest.h"
#include "kakomi/store/map_shelf.h"
#include "kakomi/store/storage_options.h"
#include "kakomi/store/storage_state.h"

namespace kakomi {

// Keeps what outlives the journal. A running match's chapters collect in the database; at its end
// they become a replay file, in the transaction that records its result. Doing any of this twice
// changes nothing, which is what makes it happen exactly once across crashes.
class Archive {
 public:
  Archive(const StorageOptions& options, const MapShelf& maps, std::unique_ptr<Database> database);

  // Counts the replays, and adds the maps that unfinished ones need to `map_ids`.
  absl::Status TakeStock(std::set<std::string>& map_ids);

  // All of it or nothing. A replay file that cannot be written holds no result up: it is tried
  // again with the next call.
  absl::Status Store(const Harvest& harvest);
  const absl::Status& replay_trouble() const { return replay_trouble_; }

  // Removes some of what is too old or too much.
  absl::Status Expire();
  // When Expire next has something to do, in Unix milliseconds.
  std::optional<int64_t> next_expiry_ms() const { return next_expiry_ms_; }

  // Any thread may call it.
  void Describe(StorageState& state) const;

 private:
  struct Totals {
    int64_t results = 0;
    int64_t replays = 0;
    int64_t replay_bytes = 0;
  };

  absl::Status Change(const std::function<void(Totals&)>& work);
  void AddChapter(const Harvest::Chapter& chapter);
  void EndRecording(const v1::Outcome& outcome);
  absl::Status PublishReplays(Totals& totals);
  absl::StatusOr<int64_t> WriteReplay(const std::string& match_id);
  absl::Status ExpireReplays(int64_t now_ms, Totals& totals);
  absl::Status FindNextExpiry();
  int64_t ReplayAgeMs() const;
  bool IsOverSize(int64_t replay_bytes) const;

  const StorageOptions& options_;
  const DataFolder folder_;
  const MapShelf& maps_;
  std::unique_ptr<Database> database_;

  bool may_have_ended_recordings_ = true;
  absl::Status replay_trouble_;
  bool expiry_known_ = false;
  std::optional<int64_t> next_expiry_ms_;
  Counter results_;
  Counter replays_;
  Counter replay_bytes_;
};

}  // namespace kakomi
