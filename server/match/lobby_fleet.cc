// What a Lobby tells the fleet, and knows of rooms that come from a peer or go to one.

#include <algorithm>
#include <utility>

#include "kakomi/match/lobby.h"

namespace kakomi {

void Lobby::AppendClaims(const Entry& entry, std::vector<DatedClaim>& claims) {
  const RoomPlan& plan = entry.listing->plan;
  claims.push_back(entry.Date(RoomClaim(plan.stored.id())));
  if (plan.is_private()) claims.push_back(entry.Date(CodeClaim(plan.stored.code())));
  if (!entry.match_id.empty()) claims.push_back(entry.Date(MatchClaim(entry.match_id)));
}

void Lobby::Claim(const Entry& entry) {
  if (directory_ == nullptr) return;
  std::vector<DatedClaim> claims;
  AppendClaims(entry, claims);
  for (DatedClaim& claim : claims) directory_->Claim(std::move(claim));
}

void Lobby::ClaimAgain(RoomId room) {
  const std::lock_guard lock(mutex_);
  if (const Entry* entry = Find(room)) Claim(*entry);
}

std::vector<DatedClaim> Lobby::Claims() const {
  std::vector<DatedClaim> claims;
  std::vector<DatedClaim> subjects;
  std::unique_lock lock(mutex_);
  for (const auto& entry : entries_) {
    if (entry->listing->released) continue;
    AppendClaims(*entry, claims);
    for (const auto& held : entry->subjects) subjects.push_back(entry->Date(held.first));
  }
  lock.unlock();
  // Until here these are named by the bare subject, so that joins do not wait for the hashing.
  for (const DatedClaim& held : subjects) {
    claims.push_back({SubjectClaim(held.name), held.room, held.epoch});
  }
  return claims;
}

std::string Lobby::NewCode(Environment& environment) {
  const auto set_aside = directory_ == nullptr ? std::nullopt : directory_->TakeCode();
  return set_aside ? *set_aside : NewRoomCode(environment);
}

OrRefusal<int> Lobby::ShardForArrival(RoomId room, const std::string& code) const {
  const std::lock_guard lock(mutex_);
  if (auto refusal = CheckRoomForRoom()) return *std::move(refusal);
  if (by_id_.contains(room) || by_code_.contains(code)) {
    return Refusal{v1::ERROR_CODE_SERVER_FULL, "The server has a room with that id or code."};
  }
  const auto former = shards_of_departed_.find(room);
  return former == shards_of_departed_.end() ? LightestShard() : former->second;
}

std::vector<Occupancy> Lobby::Rooms() const {
  const std::lock_guard lock(mutex_);
  std::vector<Occupancy> rooms;
  rooms.reserve(entries_.size());
  for (const auto& entry : entries_) rooms.push_back({entry->listing, entry->reserved});
  return rooms;
}

bool Lobby::HasRoomToMiss() const {
  const std::vector<Occupancy> rooms = Rooms();
  return std::any_of(rooms.begin(), rooms.end(), WouldBeMissed);
}

int Lobby::CountReleased() const {
  const std::lock_guard lock(mutex_);
  const auto is_released = [](const auto& entry) { return entry->listing->released.load(); };
  return static_cast<int>(std::count_if(entries_.begin(), entries_.end(), is_released));
}

bool Lobby::HasJustLeft(RoomId room) const {
  const std::lock_guard lock(mutex_);
  return draining_ && shards_of_departed_.contains(room);
}

bool Lobby::HoldsSeat(const std::string& subject) const {
  const std::lock_guard lock(mutex_);
  const auto held = by_subject_.find(subject);
  return held != by_subject_.end() && !held->second->listing->released;
}

Census Lobby::TakeCensus() const {
  const std::lock_guard lock(mutex_);
  Census census{.rooms = static_cast<int>(entries_.size())};
  for (const auto& entry : entries_) census.people += entry->reserved;
  if (const Entry* open = FullestOpenRoom())
    census.open_seats = open->listing->seats() - open->reserved;
  return census;
}

}  // namespace kakomi
