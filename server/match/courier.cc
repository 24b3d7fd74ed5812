#include "kakomi/match/courier.h"

#include <memory>
#include <utility>

#include "kakomi/match/connection.h"
#include "kakomi/match/shard.h"
#include "kakomi/sync/pieces.h"

namespace kakomi {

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

void Courier::Route(Parcel parcel, absl::string_view frames) {
  const int shard = ShardOf(parcel.client);
  if (shard == shard_) return Deliver(parcel, frames);
  if (static_cast<size_t>(shard) >= outboxes_.size()) outboxes_.resize(shard + 1);
  outboxes_[shard].parcels.push_back(std::move(parcel));
  outboxes_[shard].bytes.append(frames.data(), frames.size());
}

void Courier::Deliver(const Parcel& parcel, absl::string_view frames) {
  const auto found = connections_.find(parcel.client);
  if (found == connections_.end()) return;
  Connection& connection = *found->second;
  if (parcel.dismissal != nullptr) {
    connection.Dismissed(*parcel.dismissal);
  } else if (parcel.shared != nullptr) {
    connection.DeliverShared(parcel.shared);
  } else {
    connection.Deliver(parcel.cargo, frames);
  }
}

void Courier::Flush() {
  for (size_t shard = 0; shard < outboxes_.size(); ++shard) {
    Batch& outbox = outboxes_[shard];
    if (outbox.parcels.empty()) continue;
    environment_.Post(static_cast<int>(shard), [batch = outbox](Shard& there) {
      absl::string_view bytes = batch.bytes;
      for (const Parcel& parcel : batch.parcels) {
        there.courier().Deliver(parcel, bytes.substr(0, parcel.size));
        bytes.remove_prefix(parcel.size);
      }
    });
    outbox.parcels.clear();
    outbox.bytes.clear();
  }
}

}  // namespace kakomi
