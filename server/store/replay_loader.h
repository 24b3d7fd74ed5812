#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "kakomi/store/map_shelf.h"
#include "kakomi/store/replay_reader.h"
#include "kakomi/store/results_reader.h"
#include "kakomi/store/storage_options.h"
#include "kakomi/store/worker.h"

namespace kakomi {

// One viewer's replay. While it is `busy` it belongs to the loader, and otherwise to the viewer.
struct Reel {
  explicit Reel(std::atomic<int>& count) : reels(count) {}
  ~Reel() { --reels; }

  std::atomic<int>& reels;
  std::atomic<bool> busy = false;
  absl::Status status;
  std::optional<ReplayReader> reader;
  std::shared_ptr<const ServedMap> map;
  std::optional<ReplayPosition> position;  // From opening or seeking.
  std::optional<Chapter> next_chapter;
};

// Does playback's reading and seeking on a thread of its own, one job for each reel at a time.
class ReplayLoader {
 public:
  ReplayLoader(const StorageOptions& options, const RuleSets& rule_sets, const MapShelf& maps,
               ResultsReader& results);

  // Null if there are as many viewers as there may be.
  std::shared_ptr<Reel> Open(const std::string& match_id, const std::string& code);
  void Seek(const std::shared_ptr<Reel>& reel, Tick tick);
  void ReadChapter(const std::shared_ptr<Reel>& reel, size_t index);

  int viewers() const { return reels_; }

 private:
  struct Job {
    std::shared_ptr<Reel> reel;
    std::function<absl::Status(Reel&)> work;
  };

  absl::Status SeekNow(Reel& reel, Tick tick) const;
  void Submit(Job job);
  static void Do(const Job& job);
  Instant DoNext();

  const StorageOptions& options_;
  const RuleSets& rule_sets_;
  const MapShelf& maps_;
  ResultsReader& results_;
  std::atomic<int> reels_ = 0;

  std::mutex mutex_;
  std::deque<Job> jobs_;
  Worker worker_;
};

}  // namespace kakomi
