#pragma once

#include <absl/strings/string_view.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "kakomi/match/instant.h"

// What the match layer needs of the outside world. The server supplies it with Asio, and the
// simulator with fakes.
namespace kakomi {

class Shard;

using SharedBytes = std::shared_ptr<const std::string>;

// One shard's clock, randomness and way to the other shards.
class Environment {
 public:
  virtual ~Environment() = default;

  virtual Instant Now() = 0;
  virtual int64_t UnixMilliseconds() = 0;
  // Bytes that nobody can guess.
  virtual std::string SecretBytes(size_t count) = 0;
  // Runs `task` later, on that shard's thread. Tasks from one shard to another keep their order.
  virtual void Post(int shard, std::function<void(Shard&)> task) = 0;
  // Calls Shard::Wake at `when`, in place of any earlier request. kNever cancels.
  virtual void WakeAt(Instant when) = 0;
};

// A client's transport. It carries frames (messages with their lengths in front), and never calls
// its Connection from within one of these.
class Link {
 public:
  virtual ~Link() = default;

  // Sends what it can at once, and queues a copy of the rest.
  virtual void Send(absl::string_view frames) = 0;
  // The same, without a copy.
  virtual void SendShared(const SharedBytes& frames) = 0;
  // Bytes queued. When they are gone, the link calls Connection::Drained.
  virtual size_t backlog() const = 0;
  // Bytes that have left the queue so far, or never entered it.
  virtual uint64_t bytes_sent() const = 0;
  // Sends what is queued, if that is quick, and closes.
  virtual void Close() = 0;

  // Starts moving to another shard, where it will call Connection::Moved; until then it calls
  // nothing. False if this link cannot move.
  virtual bool MoveTo(int /*shard*/) { return false; }
};

}  // namespace kakomi
