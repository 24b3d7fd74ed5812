#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/strings/string_view.h>

#include <cstdint>
#include <string>
#include <vector>

#include "kakomi/match/environment.h"
#include "kakomi/match/venue.h"

namespace kakomi {

class Connection;

// What frames are to a client that has fallen behind.
enum class Cargo : uint8_t {
  kTick,      // Skipped, until a snapshot makes up for it.
  kSnapshot,  // Skipped too, and asked for again.
  kNotice,    // Always sent.
};

// Takes what one shard's venues send to their clients. A client on this shard gets it at once; for
// the others it is collected, and crosses to each shard in one post.
class Courier {
 public:
  Courier(int shard, Environment& environment) : shard_(shard), environment_(environment) {}

  ClientId Register(Connection& connection);
  void Unregister(ClientId client) { connections_.erase(client); }

  void Send(ClientId client, Cargo cargo, absl::string_view frames);
  void SendShared(ClientId client, const SharedBytes& frames);
  void SendNotice(ClientId client, const v1::ServerMessage& message);
  // Ends the client's visit.
  void Dismiss(ClientId client, const Refusal& reason);

  void Flush();

 private:
  struct Parcel {
    ClientId client;
    Cargo cargo;
    uint32_t size;
    SharedBytes shared;
    std::shared_ptr<const Refusal> dismissal;
  };
  struct Batch {
    std::vector<Parcel> parcels;
    std::string bytes;
  };

  void Route(Parcel parcel, absl::string_view frames);
  void Deliver(const Parcel& parcel, absl::string_view frames);

  int shard_;
  Environment& environment_;
  uint64_t visits_ = 0;
  absl::flat_hash_map<ClientId, Connection*> connections_;
  std::vector<Batch> outboxes_;  // By shard.
};

}  // namespace kakomi
