#pragma once

#include <absl/status/status.h>
#include <absl/strings/string_view.h>

#include <functional>
#include <memory>

#include "kakomi/sync/framing.h"
#include "kakomi/sync/mirror.h"
#include "kakomi/sync/pieces.h"

namespace kakomi::testing {

// The reading half of a client: from bytes to messages, and from those to a mirror.
class Receiver {
 public:
  using Visit = std::function<void(const v1::ServerMessage&)>;

  // Calls `visit` after each whole message has been applied, and stops at the first error.
  absl::Status Read(absl::string_view bytes, const Visit& visit = nullptr);
  absl::Status Apply(const v1::ServerMessage& message);

  const Mirror& mirror() const { return mirror_; }

 private:
  FrameReader frames_{kMaxServerMessageBytes};
  ServerMessageParser parser_;
  std::shared_ptr<const Arena> arena_;
  Mirror mirror_;
};

// Framed messages, as a server would send them.
std::string FrameMap(const Arena& arena);
std::string FrameSnapshot(v1::Snapshot snapshot);

}  // namespace kakomi::testing
