#include "kakomi/store/recovery.h"

#include <absl/strings/str_cat.h>

#include <map>
#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/match/log.h"
#include "kakomi/store/journal_format.h"
#include "kakomi/store/ledger.h"
#include "kakomi/store/proto_bytes.h"

namespace kakomi {
namespace {

// A room's tickets, as its records change them.
class TicketBook {
 public:
  explicit TicketBook(const v1::RoomState& state) {
    for (const v1::SeatTicket& ticket : state.tickets()) held_[ticket.seat()] = ticket;
  }

  // A new token reaches its client only with the room's next tick.
  void Change(const v1::SeatTicket& ticket) {
    if (ticket.token_hash().empty()) {
      held_.erase(ticket.seat());
      unannounced_.erase(ticket.seat());
    } else {
      unannounced_[ticket.seat()] = ticket;
    }
  }

  void Announce() {
    for (auto& [seat, ticket] : unannounced_) held_[seat] = std::move(ticket);
    unannounced_.clear();
  }

  void WriteTo(v1::RoomState& state) const {
    state.clear_tickets();
    for (const auto& [seat, ticket] : held_) *state.add_tickets() = ticket;
  }

 private:
  std::map<uint32_t, v1::SeatTicket> held_;
  std::map<uint32_t, v1::SeatTicket> unannounced_;
};

absl::Status PlayRecords(absl::string_view records, Match& match, TicketBook& tickets) try {
  v1::JournalRecord record;
  for (size_t offset = 0; ParseDelimited(records, offset, record);) {
    if (record.has_ticket()) tickets.Change(record.ticket());
    if (!record.has_tick()) continue;
    KAKOMI_RETURN_IF_ERROR(match.Step(record.tick().inputs()));
    if (match.Hash() != record.tick().hash()) {
      return absl::DataLossError(
          absl::StrCat("tick ", match.tick(), " does not come out as it was recorded"));
    }
    tickets.Announce();
  }
  // Between matches, clients are greeted though no tick is recorded.
  if (match.ended()) tickets.Announce();
  return absl::OkStatus();
} catch (const Fault& fault) {
  return absl::DataLossError(fault.what());
}

absl::StatusOr<RecoveredRoom> Rebuild(const Ledger::Account& account, MapShelf& maps,
                                      const RuleSets& rule_sets) {
  if (!account.damage.empty()) return absl::DataLossError(account.damage);
  v1::JournalRecord first;
  KAKOMI_CHECK(ParseBytes(account.checkpoint, first));
  const v1::JournalCheckpoint& checkpoint = first.checkpoint();
  const auto map = maps.Load(checkpoint.map_id());
  KAKOMI_RETURN_IF_ERROR(map.status());
  auto match = Match::Restore(checkpoint.setup(), (*map)->arena, rule_sets, checkpoint.state());
  KAKOMI_RETURN_IF_ERROR(match.status());
  TicketBook tickets(checkpoint.room());
  KAKOMI_RETURN_IF_ERROR(PlayRecords(account.records, **match, tickets));
  RecoveredRoom room{checkpoint.room(), *map, *std::move(match)};
  tickets.WriteTo(room.state);
  return room;
}

absl::StatusOr<SegmentMark> ReadSegment(uint64_t number, const DataFolder& folder, Disk& disk,
                                        Ledger& ledger) {
  const std::string path = SegmentPath(folder.journal(), number);
  const absl::StatusOr<std::string> bytes = ReadWholeFile(path);
  KAKOMI_RETURN_IF_ERROR(bytes.status());
  // Results are about to be drawn from it, and must not outlive it in a power cut.
  disk.SyncPath(path).IgnoreError();

  const Ledger::Flaws flaws = ledger.Read(number, *bytes);
  if (flaws.unknown_version != 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " has format version ", flaws.unknown_version, ", and this server reads version ",
        kJournalVersion, "; start the server that wrote it, or use another --data-dir"));
  }
  const bool is_foreign = flaws.torn_bytes == bytes->size() && bytes->size() > 64;
  if (!flaws.damage_offsets.empty() || is_foreign) {
    const std::string copy = SegmentPath(folder.set_aside(), number);
    const absl::Status kept = disk.Publish(copy, *bytes);
    LogError(absl::StrCat(path, " is damaged at byte ",
                          is_foreign ? 0 : flaws.damage_offsets.front(), "; ",
                          kept.ok() ? "a copy is kept as " + copy : std::string(kept.message())));
  } else if (flaws.torn_bytes > 0) {
    LogInfo(absl::StrCat(path, " ends in ", flaws.torn_bytes,
                         " bytes of an unfinished write, which are dropped"));
  }
  return SegmentMark{number, bytes->size(), /*complete=*/true};
}

}  // namespace

absl::StatusOr<Recovery> Recover(const DataFolder& folder, Disk& disk, MapShelf& maps,
                                 const RuleSets& rule_sets) {
  const auto names = ListFolder(folder.journal(), kSegmentSuffix);
  KAKOMI_RETURN_IF_ERROR(names.status());
  Recovery recovery;
  Ledger ledger(/*harvest=*/nullptr);
  for (const std::string& name : *names) {
    const std::optional<uint64_t> number = SegmentNumber(name);
    if (!number) continue;
    const absl::StatusOr<SegmentMark> segment = ReadSegment(*number, folder, disk, ledger);
    KAKOMI_RETURN_IF_ERROR(segment.status());
    recovery.segments.push_back(*segment);
  }
  recovery.map_ids = ledger.map_ids();

  for (const auto& [id, account] : ledger.accounts()) {
    absl::StatusOr<RecoveredRoom> room = Rebuild(account, maps, rule_sets);
    if (room.ok()) {
      recovery.rooms.push_back(*std::move(room));
      continue;
    }
    recovery.set_aside.push_back(id);
    LogError(absl::StrCat(account.match_id.empty() ? "a match" : "match " + account.match_id,
                          " is set aside and will not go on: ", room.status().message()));
  }
  return recovery;
}

}  // namespace kakomi
