#pragma once

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <cstdint>
#include <string>

namespace kakomi::client {

struct ServerAddress {
  bool tls = false;
  bool websocket = false;
  std::string host;  // An IPv6 address has no brackets here.
  uint16_t port = 0;
  std::string path;  // Of a WebSocket.

  std::string HostAndPort() const;
};

// Takes HOST:PORT, tcp://HOST:PORT, tls://HOST:PORT, ws://HOST[:PORT][/PATH] and wss://...
// An IPv6 address goes in brackets, and the path defaults to /ws.
absl::StatusOr<ServerAddress> ParseServerAddress(absl::string_view text);

}  // namespace kakomi::client
