#include "kakomi/match/courier.h"

#include <memory>
#include <utility>

#include "kakomi/match/connection.h"
#include "kakomi/match/shard.h"
#include "kakomi/sync/pieces.h"

namespace kakomi {
namespace {

// Enough for a big arena's diffs. What a burst of snapshots needed beyond it is given back.
constexpr size_t kBatchBytesKept = 1 << 20;

}  // namespace

ClientId Courier::Register(Connection& connection) {
  const ClientId client = static_cast<uint64_t>(shard_) << 48 | ++visits_;
  connections_[client] = &connection;
  return client;
}

void Courier::Send(ClientId client, Cargo cargo, absl::string_view frames) {
  Route({client, cargo, static_cast<uint32_t>(frames.size())}, frames);
}

void Courier::SendShared(ClientId client, const SharedBytes& frames) {
  Route({.client = client, .cargo = Cargo::kNotice, .shared = frames}, {});
}

void Courier::SendNotice(ClientId client, const v1::ServerMessage& message) {
  std::string frames;
  AppendInPieces(message.SerializeAsString(), /*deflate=*/false, frames);
  Send(client, Cargo::kNotice, frames);
}

void Courier::Dismiss(ClientId client, const Refusal& reason) {
  Route({.client = client, .dismissal = std::make_shared<Refusal>(reason)}, {});
}

template <typename Thing>
Thing& Courier::Ring<Thing>::Take() {
  if (next == things.size()) next = 0;
  if (things.empty() || things[next]->in_use.load(std::memory_order_acquire)) {
    things.insert(things.begin() + next, std::make_unique<Thing>());
  }
  things[next]->in_use.store(true, std::memory_order_relaxed);
  return *things[next++];
}

Courier::Lane& Courier::LaneTo(int shard) {
  if (static_cast<size_t>(shard) >= lanes_.size()) lanes_.resize(shard + 1);
  return lanes_[shard];
}

void Courier::Route(Parcel parcel, absl::string_view frames) {
  const int shard = ShardOf(parcel.client);
  if (shard == shard_) return Deliver(parcel, frames);
  Lane& lane = LaneTo(shard);
  if (lane.outbox == nullptr) lane.outbox = &lane.batches.Take();
  lane.outbox->parcels.push_back(std::move(parcel));
  lane.outbox->bytes.append(frames.data(), frames.size());
}

Connection* Courier::Find(ClientId client) const {
  const auto found = connections_.find(client);
  return found == connections_.end() ? nullptr : found->second;
}

void Courier::Deliver(const Parcel& parcel, absl::string_view frames) {
  Connection* connection = Find(parcel.client);
  if (connection == nullptr) return;
  if (parcel.dismissal != nullptr) {
    connection->Dismissed(*parcel.dismissal);
  } else if (parcel.shared != nullptr) {
    connection->DeliverShared(parcel.shared);
  } else {
    connection->Deliver(parcel.cargo, frames);
  }
}

void Courier::Flush() {
  for (size_t shard = 0; shard < lanes_.size(); ++shard) {
    if (Batch* batch = std::exchange(lanes_[shard].outbox, nullptr)) {
      environment_.Post(static_cast<int>(shard), [batch](Shard& there) { batch->Unload(there); });
    }
  }
}

void Courier::Batch::Unload(Shard& there) {
  absl::string_view rest = bytes;
  for (const Parcel& parcel : parcels) {
    there.courier().Deliver(parcel, rest.substr(0, parcel.size));
    rest.remove_prefix(parcel.size);
  }
  parcels.clear();
  bytes.clear();
  if (bytes.capacity() > kBatchBytesKept) bytes.shrink_to_fit();
  in_use.store(false, std::memory_order_release);
}

void Courier::ForwardTurn(int shard, VenueId venue, ClientId client, const v1::Turn& turn,
                          Instant received) {
  TurnNote& note = LaneTo(shard).notes.Take();
  note.venue = venue;
  note.client = client;
  *note.message.mutable_turn() = turn;
  note.received = received;
  environment_.Post(shard, [&note](Shard& there) { note.Unload(there); });
}

void Courier::TurnNote::Unload(Shard& there) {
  there.Handle(venue, client, message, received);
  in_use.store(false, std::memory_order_release);
}

}  // namespace kakomi
