#include "kakomi/net/stream.h"

#include <boost/asio/ssl/stream.hpp>

#include <algorithm>
#include <optional>

#include "kakomi/net/linger.h"

namespace kakomi {
namespace {

constexpr size_t kMaxWriteBytes = 16384;  // One TLS record.

}  // namespace

struct Stream::Parts {
  Socket socket;
  TlsContext context;
  std::optional<asio::ssl::stream<Socket&>> tls;
  std::string output;
};

Stream::Stream(Socket socket, TlsContext tls)
    : parts_(new Parts{.socket = std::move(socket), .context = std::move(tls)}) {
  if (parts_->context != nullptr) parts_->tls.emplace(parts_->socket, *parts_->context);
}

Stream::Stream(Stream&&) noexcept = default;
Stream::~Stream() = default;

Socket& Stream::socket() { return parts_->socket; }

bool Stream::is_plain() const { return !parts_->tls; }

void Stream::Handshake(Handler handler) {
  parts_->tls->async_handshake(
      asio::ssl::stream_base::server,
      [handler = std::move(handler)](IoError error) mutable { handler(error, 0); });
}

void Stream::Close() {
  if (socket().is_open()) CloseGently(std::move(socket()));
}

void Stream::Read(asio::mutable_buffer buffer, Handler handler) {
  if (is_plain()) return socket().async_read_some(buffer, std::move(handler));
  parts_->tls->async_read_some(buffer, std::move(handler));
}

asio::mutable_buffer Stream::WriteSpace(size_t wanted) {
  std::string& output = parts_->output;
  if (output.capacity() > 1024 && wanted <= 1024) std::string().swap(output);
  output.resize(std::min(wanted, kMaxWriteBytes));
  return asio::buffer(output);
}

void Stream::Write(size_t size, Handler handler) {
  const asio::const_buffer buffer(parts_->output.data(), size);
  if (is_plain()) return socket().async_write_some(buffer, std::move(handler));
  parts_->tls->async_write_some(buffer, std::move(handler));
}

}  // namespace kakomi
