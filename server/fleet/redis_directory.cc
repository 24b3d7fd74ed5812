#include "kakomi/fleet/redis_directory.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "kakomi/fleet/advertisement.h"
#include "kakomi/grid/check.h"
#include "kakomi/match/log.h"
#include "kakomi/store/map_shelf.h"
#include "kakomi/store/replay_format.h"

namespace kakomi {
namespace {

using std::chrono::milliseconds;

constexpr Duration kBeat = milliseconds(500);
constexpr Duration kClaimRenewal = kClaimTime / 4;
constexpr Duration kHealingTime = 4 * kBeat;
// With more, a quick match is better served here and now.
constexpr Duration kSlowRoundTrips = milliseconds(250);
// Between beats, cards are written and read no more often than this for each server of the fleet.
constexpr Duration kCardPausePerServer = milliseconds(5);
// After Redis has lost its data, a seat that it does not know may be on a server that is
// restarting.
constexpr Duration kSeatDoubtTime = std::chrono::seconds(60);
constexpr size_t kMaxOriginsKept = 10'000;
constexpr size_t kSpareCodes = 128;
constexpr size_t kMaxPendingInquiries = 20'000;
constexpr size_t kBusiestInFleet = 100;

const v1::ServerCard* CardOf(const std::string& id, const std::vector<v1::ServerCard>& cards) {
  const auto found = std::find_if(cards.begin(), cards.end(),
                                  [&](const v1::ServerCard& card) { return card.id() == id; });
  return found == cards.end() ? nullptr : &*found;
}

std::optional<Refusal> RedirectUnlessNull(const v1::ServerCard* peer) {
  return peer == nullptr ? std::nullopt : std::optional(RedirectTo(peer->address()));
}

}  // namespace

RedisDirectory::RedisDirectory(RedisAddress redis, std::string id, bool packs, Hub& hub,
                               Environment& environment)
    : hub_(hub),
      environment_(environment),
      id_(std::move(id)),
      roster_(std::move(redis), id_),
      matchmaker_(hub.catalog.defaults.seats(), packs) {}

void RedisDirectory::Start(v1::ServerCard card) {
  card_ = std::move(card);
  card_.set_id(id_);
  const RoomPlan offered = hub_.catalog.PublicPlan();
  card_.set_offer(
      DigestOf(MapBlock(*offered.map->arena) + offered.stored.SerializeAsString()).substr(0, 8));
  Serve();
  worker_.Start("directory", [this] { return Serve(); });
}

void RedisDirectory::Stop() {
  worker_.Stop();
  if (connected_.exchange(false)) roster_.Withdraw().IgnoreError();
}

void RedisDirectory::Locate(Inquiry inquiry, Answer answer) {
  const bool worth_waiting = inquiry.is_for_room() ? connected() : answers_quickly();
  std::unique_lock lock(mutex_);
  if (!worth_waiting || pending_.size() >= kMaxPendingInquiries) {
    lock.unlock();
    return answer(DecideAlone(inquiry));
  }
  pending_.push_back({std::move(inquiry), std::move(answer)});
  worker_.Poke();
}

// What is missed while Redis is down is claimed with all the rest when it is back.
void RedisDirectory::Claim(std::string claim) {
  const std::lock_guard lock(mutex_);
  departed_.erase(claim);
  if (!connected_) return;
  new_claims_.push_back(std::move(claim));
  worker_.Poke();
}

void RedisDirectory::NoteLoadChanged() {
  if (connected_ && !load_changed_.exchange(true)) worker_.Poke();
}

std::optional<std::string> RedisDirectory::TakeCode() {
  const std::lock_guard lock(mutex_);
  if (spare_codes_.empty()) return std::nullopt;
  std::string code = std::move(spare_codes_.back());
  spare_codes_.pop_back();
  return code;
}

std::vector<v1::MatchSummary> RedisDirectory::BusiestElsewhere() const {
  std::vector<v1::MatchSummary> matches;
  if (!connected_) return matches;
  const PeerCards cards = peers();
  for (const v1::ServerCard& peer : *cards) {
    matches.insert(matches.end(), peer.busiest().begin(), peer.busiest().end());
  }
  return matches;
}

void RedisDirectory::NoteDeparture(RoomId room, const v1::Redirect& peer) {
  const std::lock_guard lock(mutex_);
  departed_[RoomClaim(room)] = {peer, std::chrono::steady_clock::now() + kClaimTime};
}

bool RedisDirectory::answers_quickly() const {
  return connected_ && quick_ &&
         busy_since_.load() > std::chrono::steady_clock::now() - kSlowRoundTrips;
}

bool RedisDirectory::ServedPage(const std::string& origin) const {
  const std::lock_guard lock(mutex_);
  return origins_.contains(NormalOrigin(origin));
}

PeerCards RedisDirectory::peers() const {
  const std::lock_guard lock(mutex_);
  return peers_;
}

Instant RedisDirectory::Serve() {
  const Instant now = std::chrono::steady_clock::now();
  std::vector<Pending> pending;
  {
    const std::lock_guard lock(mutex_);
    pending.swap(pending_);
  }
  if (connected_ || now >= next_beat_) {
    busy_since_ = now;
    absl::Status status = Publish(now);
    if (status.ok()) status = Resolve(pending, now);
    Report(status, std::chrono::steady_clock::now() - now);
  }
  if (!connected_) {
    for (const Pending& each : pending) each.answer(DecideAlone(each.inquiry));
    return next_beat_;
  }
  const std::lock_guard lock(mutex_);
  std::move(pending.begin(), pending.end(), std::back_inserter(pending_));
  const Instant card_due = card_written_ + kCardPausePerServer * (std::ssize(*peers_) + 1);
  return load_changed_ ? std::min(next_beat_, card_due) : next_beat_;
}

absl::Status RedisDirectory::Publish(Instant now) {
  const bool beat = now >= next_beat_;
  if (beat) next_beat_ = now + kBeat;
  const Duration pause = kCardPausePerServer * (std::ssize(*peers()) + 1);
  if (beat || (load_changed_ && now >= card_written_ + pause)) {
    KAKOMI_RETURN_IF_ERROR(PublishCard(now, /*with_matches=*/beat));
  }
  KAKOMI_RETURN_IF_ERROR(PublishClaims(now));
  return RefillCodes();
}

void RedisDirectory::UpdateLoad() {
  const Census census = hub_.lobby.TakeCensus();
  card_.set_people(census.people);
  card_.set_open_seats(census.open_seats);
  card_.set_takes_players(!hub_.lobby.CheckRoomForNewcomer() && !hub_.gate.full());
}

absl::Status RedisDirectory::PublishCard(Instant now, bool with_matches) {
  load_changed_ = false;
  card_written_ = now;
  UpdateLoad();
  v1::MatchRoll roll;
  if (with_matches) {
    const int share = static_cast<int>(kBusiestInFleet / (peers()->size() + 1) + 1);
    card_.clear_busiest();
    for (RunningMatch& match : hub_.lobby.Matches()) {
      if (match.code.empty() && card_.busiest_size() < share) *card_.add_busiest() = match.summary;
      v1::MatchRoll::Entry& entry = *roll.add_matches();
      *entry.mutable_summary() = std::move(match.summary);
      entry.set_code(std::move(match.code));
    }
  }
  const absl::StatusOr<Roster::Lease> lease = roster_.Renew(card_, with_matches ? &roll : nullptr);
  KAKOMI_RETURN_IF_ERROR(lease.status());
  directory_age_ = lease->directory_age;
  // From here on new claims are queued, so none falls between those and the full set.
  if (!connected_.exchange(true) || lease->is_new) {
    claims_due_ = now;
    healed_ = now + kHealingTime;
  }
  return absl::OkStatus();
}

absl::Status RedisDirectory::PublishClaims(Instant now) {
  const bool all = now >= claims_due_;
  std::vector<std::string> claims;
  if (all) {
    claims_due_ = now + kClaimRenewal;
    claims = hub_.lobby.Claims();
    const auto origins = roster_.ReadOrigins();
    KAKOMI_RETURN_IF_ERROR(origins.status());
    const std::lock_guard lock(mutex_);
    if (origins_.size() > kMaxOriginsKept) origins_.clear();
    for (const std::string& origin : *origins) origins_.insert(NormalOrigin(origin));
  }
  {
    const std::lock_guard lock(mutex_);
    std::move(new_claims_.begin(), new_claims_.end(), std::back_inserter(claims));
    new_claims_.clear();
    for (size_t i = 0; all && i < spare_codes_.size(); ++i)
      claims.push_back(CodeClaim(spare_codes_[i]));
  }
  return roster_.Claim(claims);
}

absl::Status RedisDirectory::RefillCodes() {
  std::unique_lock lock(mutex_);
  std::vector<std::string> codes(kSpareCodes - spare_codes_.size());
  lock.unlock();
  if (codes.empty()) return absl::OkStatus();
  for (std::string& code : codes) code = NewRoomCode(environment_);
  const auto won = roster_.ClaimFreeCodes(codes);
  KAKOMI_RETURN_IF_ERROR(won.status());
  lock.lock();
  spare_codes_.insert(spare_codes_.end(), won->begin(), won->end());
  return absl::OkStatus();
}

absl::Status RedisDirectory::ReadPeers(Instant now) {
  auto read = roster_.ReadPeers();
  KAKOMI_RETURN_IF_ERROR(read.status());
  peers_read_ = now;
  const std::lock_guard lock(mutex_);
  for (v1::ServerCard& peer : *read) {
    origins_.insert(NormalOrigin(peer.http()));
    // Those who play here in a browser could not follow to it.
    if (peer.http().empty() && !card_.http().empty()) peer.set_takes_players(false);
  }
  peers_ = std::make_shared<std::vector<v1::ServerCard>>(*std::move(read));
  return absl::OkStatus();
}

// It leaves in `pending` those that it has not answered.
absl::Status RedisDirectory::Resolve(std::vector<Pending>& pending, Instant now) {
  std::vector<std::string> claims;
  for (const Pending& each : pending) {
    if (!each.inquiry.claim.empty()) claims.push_back(each.inquiry.claim);
  }
  const auto holders = roster_.ReadHolders(claims);
  KAKOMI_RETURN_IF_ERROR(holders.status());

  const Duration age = pending.empty() ? kBeat / 2 : kCardPausePerServer * std::ssize(*peers());
  // A claim that is missing may be the first sign that Redis has been emptied.
  if (card_written_ < now && std::count(holders->begin(), holders->end(), "") > 0) {
    KAKOMI_RETURN_IF_ERROR(PublishCard(now, /*with_matches=*/false));
  }
  if (now >= peers_read_ + age) KAKOMI_RETURN_IF_ERROR(ReadPeers(now));
  if (pending.empty()) return absl::OkStatus();

  UpdateLoad();
  auto next_holder = holders->begin();
  for (Pending& each : std::exchange(pending, {})) {
    const std::string holder = each.inquiry.claim.empty() ? "" : *next_holder++;
    if (holder.empty() && each.inquiry.is_for_room() && now < healed_) {
      pending.push_back(std::move(each));
    } else {
      each.answer(Decide(each.inquiry, holder, now));
    }
  }
  return absl::OkStatus();
}

std::optional<Refusal> RedisDirectory::Decide(const Inquiry& inquiry, const std::string& holder,
                                              Instant now) {
  const PeerCards cards = peers();
  const v1::ServerCard* peer = CardOf(holder, *cards);
  switch (inquiry.kind) {
    case Inquiry::Kind::kSeat:
      if (holder.empty() && directory_age_ < kSeatDoubtTime) return DecideAlone(inquiry);
      [[fallthrough]];
    case Inquiry::Kind::kRoom:
      if (peer != nullptr) return RedirectTo(peer->address());
      return holder.empty() || holder == id_ ? Forwarded(inquiry, std::nullopt) : OutOfReach();
    case Inquiry::Kind::kReplay:
      return RedirectUnlessNull(peer);
    case Inquiry::Kind::kNewcomer:
      if (inquiry.redirected && card_.takes_players()) return std::nullopt;
      return RedirectUnlessNull(peer != nullptr ? peer : matchmaker_.Place(card_, *cards, now));
    case Inquiry::Kind::kWatcher:
      return RedirectUnlessNull(PlaceWatcher(card_, *cards));
  }
  return std::nullopt;
}

std::optional<Refusal> RedisDirectory::Forwarded(const Inquiry& inquiry,
                                                 std::optional<Refusal> otherwise) const {
  const std::lock_guard lock(mutex_);
  const auto departed = departed_.find(inquiry.claim);
  if (departed == departed_.end() || std::chrono::steady_clock::now() >= departed->second.until) {
    return otherwise;
  }
  return RedirectTo(departed->second.peer);
}

std::optional<Refusal> RedisDirectory::DecideAlone(const Inquiry& inquiry) const {
  return inquiry.is_for_room() ? Forwarded(inquiry, OutOfReach()) : std::nullopt;
}

void RedisDirectory::Report(const absl::Status& status, Duration took) {
  connected_ = status.ok();
  quick_ = took < kSlowRoundTrips;
  busy_since_ = kNever;
  const std::string trouble(status.message());
  if (std::exchange(trouble_, trouble) == trouble) return;
  status.ok() ? LogInfo("the fleet's directory works again")
              : LogWarning(absl::StrCat(trouble, "; this server goes on alone until it works"));
}

}  // namespace kakomi
