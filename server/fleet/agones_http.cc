#include "kakomi/fleet/agones_http.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "kakomi/fleet/await_descriptor.h"
#include "kakomi/grid/check.h"

namespace kakomi {
namespace {

constexpr size_t kAgonesQuotedBytes = 200;

absl::Status AgonesSocketError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

absl::Status AwaitAgonesSocket(int descriptor, int16_t event, Instant deadline) {
  if (AwaitDescriptor(descriptor, event, deadline)) return absl::OkStatus();
  return absl::DeadlineExceededError("no answer in time");
}

absl::Status SendToAgones(int descriptor, absl::string_view bytes, Instant deadline) {
  while (!bytes.empty()) {
    KAKOMI_RETURN_IF_ERROR(AwaitAgonesSocket(descriptor, POLLOUT, deadline));
    const ssize_t size = send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size < 0) return AgonesSocketError();
    bytes.remove_prefix(size);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReceiveFromAgones(int descriptor, Instant deadline) {
  namespace http = boost::beast::http;
  http::response_parser<http::string_body> parser;
  parser.eager(true);
  std::string unparsed;
  while (!parser.is_done()) {
    KAKOMI_RETURN_IF_ERROR(AwaitAgonesSocket(descriptor, POLLIN, deadline));
    char block[4096];
    const ssize_t size = recv(descriptor, block, sizeof block, 0);
    if (size < 0) return AgonesSocketError();
    if (size == 0) return absl::UnavailableError("the connection closed early");
    unparsed.append(block, size);
    boost::system::error_code error;
    unparsed.erase(0, parser.put(boost::asio::buffer(unparsed), error));
    if (error && error != http::error::need_more) return absl::UnknownError(error.message());
  }
  const auto& response = parser.get();
  if (response.result_int() == 200) return response.body();
  return absl::UnknownError(absl::StrCat("status ", response.result_int(), " ",
                                         response.body().substr(0, kAgonesQuotedBytes)));
}

}  // namespace

absl::StatusOr<std::string> CallAgonesSidecar(uint16_t port, const AgonesRequest& request,
                                              Duration timeout) {
  const Instant deadline = std::chrono::steady_clock::now() + timeout;
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return AgonesSocketError();
  const absl::Cleanup closer = [descriptor] { close(descriptor); };

  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  // A refusal that comes later shows when sending.
  if (connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno != EINPROGRESS) {
    return AgonesSocketError();
  }
  const std::string text =
      absl::StrCat(request.method, " ", request.path, " HTTP/1.1\r\nHost: localhost:", port,
                   "\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: ",
                   request.body.size(), "\r\n\r\n", request.body);
  KAKOMI_RETURN_IF_ERROR(SendToAgones(descriptor, text, deadline));
  return ReceiveFromAgones(descriptor, deadline);
}

}  // namespace kakomi
