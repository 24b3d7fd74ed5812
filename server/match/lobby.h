#pragma once

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kakomi/match/catalog.h"
#include "kakomi/match/secrets.h"

namespace kakomi {

// A room as the lobby knows it. The room itself lives on `shard`, from its first visitor on.
struct Listing {
  RoomPlan plan;
  int shard = 0;

  // The room writes these on every tick, without a lock.
  std::atomic<bool> takes_newcomers = true;
  std::atomic<v1::Phase> phase = v1::PHASE_UNSPECIFIED;  // Unspecified between matches.
  std::atomic<Tick> tick = 0;
  std::atomic<Tick> ticks_left = 0;
  std::atomic<uint32_t> players = 0;
  std::atomic<uint32_t> bots = 0;
  std::atomic<uint32_t> spectators = 0;

  RoomId id() const { return plan.stored.id(); }
};
using ListingPtr = std::shared_ptr<Listing>;

// A seat that is held for someone on the way to a room, until Lobby::Release.
struct Reservation {
  ListingPtr room;
  ListingPtr displaced;  // The room in which the same subject must now give up a seat, if any.
};

struct RunningMatch {
  v1::MatchSummary summary;
  std::string code;  // Empty if it is public.
};

// Which rooms there are, on which shard, and how many seats are spoken for. All shards share it,
// under one lock that no steady tick takes. Seats are reserved here before a player travels to its
// room, so any number of joins at once fill exactly the seats that there are.
class Lobby {
 public:
  Lobby(const Catalog& catalog, int shards, int max_rooms);

  // The fullest public room that has a seat, or a new one. A subject that has a seat gets its room.
  OrRefusal<Reservation> QuickMatch(const std::string& subject, Environment& environment);
  OrRefusal<Reservation> JoinByCode(const std::string& code, const std::string& subject);
  // Lists a private room, with a seat reserved for its host.
  OrRefusal<Reservation> Host(RoomPlan plan, const std::string& subject, Environment& environment);
  // Lists a private room for the subjects that its plan invites.
  OrRefusal<ListingPtr> OpenForGuests(RoomPlan plan, Environment& environment);
  // The public room with the most people, or a new one if bots would play in it.
  OrRefusal<ListingPtr> RoomToWatch(Environment& environment);
  // Lists a room from before a restart, with its players' seats reserved.
  ListingPtr Relist(RoomPlan plan, int shard, const std::vector<std::string>& subjects);

  void Release(RoomId room, const std::string& subject);
  // False once the subject has asked for a seat elsewhere.
  bool BelongsIn(RoomId room, const std::string& subject) const;
  void SetMatchId(RoomId room, const std::string& match_id);
  // False, and nothing changes, while a seat is reserved.
  bool UnlistIfEmpty(RoomId room);
  void Unlist(RoomId room);

  // Null if there is none.
  ListingPtr FindRoom(RoomId room) const;
  ListingPtr FindCode(const std::string& code) const;
  ListingPtr FindMatch(const std::string& match_id) const;
  // Those with the most people first.
  std::vector<RunningMatch> Matches() const;

  // No new player, spectator or match from now on. Seats can still be resumed.
  void Drain() { draining_ = true; }
  bool draining() const { return draining_; }
  void SetOverloaded(int shard, bool overloaded);
  // Why a quick match would be refused now, if it would.
  std::optional<Refusal> CheckRoomForNewcomer() const;
  // The same for a spectator.
  std::optional<Refusal> CheckRoomForWatcher() const;

 private:
  struct Entry {
    ListingPtr listing;
    std::string match_id;
    uint32_t reserved = 0;
    // Recovered with a map or settings that the server no longer offers. It keeps its players, but
    // gets no new ones, and so dies out.
    bool outdated = false;
    absl::flat_hash_map<std::string, int> subjects;
  };
  struct ShardLoad {
    int64_t seats = 0;
    bool overloaded = false;
  };

  Entry* Find(RoomId room) const;
  Entry* FullestOpenRoom() const;
  std::optional<Refusal> CheckSpareTime() const;
  std::optional<Refusal> CheckRoomForRoom() const;
  OrRefusal<Entry*> Open(RoomPlan plan, Environment& environment);
  Entry& List(RoomPlan plan, int shard);
  Reservation Reserve(Entry& entry, const std::string& subject);
  void Erase(Entry& entry);

  const Catalog& catalog_;
  const size_t max_rooms_;
  std::atomic<bool> draining_ = false;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Entry>> entries_;  // Oldest first.
  absl::flat_hash_map<RoomId, Entry*> by_id_;
  absl::flat_hash_map<std::string, Entry*> by_code_;
  absl::flat_hash_map<std::string, Entry*> by_subject_;
  std::vector<ShardLoad> shards_;
};

}  // namespace kakomi
