#include "kakomi/client/server_address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "kakomi/client/printable.h"

namespace kakomi::client {

std::string ServerAddress::HostAndPort() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

absl::StatusOr<ServerAddress> ParseServerAddress(absl::string_view text) {
  const auto bad = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(
        absl::StrCat("the server address \"", Printable(text), "\" ", cause));
  };
  if (!std::all_of(text.begin(), text.end(), absl::ascii_isgraph)) {
    return bad("has a space or a character that is not ASCII");
  }
  ServerAddress address;
  absl::string_view rest = text;
  if (const size_t end = rest.find("://"); end != absl::string_view::npos) {
    const std::string scheme = absl::AsciiStrToLower(rest.substr(0, end));
    address.tls = scheme == "tls" || scheme == "wss";
    address.websocket = scheme == "ws" || scheme == "wss";
    if (!address.tls && !address.websocket && scheme != "tcp") {
      return bad("must be HOST:PORT, or start with tls://, ws:// or wss://");
    }
    rest.remove_prefix(end + 3);
  }

  const absl::string_view path = rest.substr(std::min(rest.find('/'), rest.size()));
  rest.remove_suffix(path.size());
  if (address.websocket) {
    address.path = path.size() > 1 ? std::string(path) : "/ws";
  } else if (path.size() > 1) {
    return bad("has a path, which only ws:// and wss:// take");
  }

  if (absl::ConsumePrefix(&rest, "[")) {
    const size_t end = rest.find(']');
    if (end == absl::string_view::npos) return bad("lacks a closing bracket");
    address.host = std::string(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  } else {
    if (std::count(rest.begin(), rest.end(), ':') > 1) {
      return bad("needs brackets round an IPv6 address, as in [::1]:7777");
    }
    address.host = std::string(rest.substr(0, rest.find(':')));
    rest.remove_prefix(address.host.size());
  }
  if (address.host.empty()) return bad("lacks a host");

  int port = address.tls ? 443 : 80;
  if (!(rest.empty() && address.websocket) &&
      (!absl::ConsumePrefix(&rest, ":") || !absl::SimpleAtoi(rest, &port) || port < 1 ||
       port > UINT16_MAX)) {
    return bad("needs a port from 1 to 65535, as in localhost:7777");
  }
  address.port = static_cast<uint16_t>(port);
  return address;
}

}  // namespace kakomi::client
