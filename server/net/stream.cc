#include "kakomi/net/stream.h"

#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <sys/socket.h>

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
  bool writing = false;
  std::string remainder;  // Of a TrySend.
  absl::AnyInvocable<void()> after_remainder;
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

bool Stream::TrySend(absl::string_view bytes) {
  if (!is_plain() || parts_->writing || !parts_->remainder.empty()) return false;
  const ssize_t sent =
      ::send(socket().native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent <= 0) return false;
  if (sent == std::ssize(bytes)) return true;
  parts_->remainder = std::string(bytes.substr(sent));
  asio::async_write(socket(), asio::buffer(parts_->remainder), [parts = parts_](IoError, size_t) {
    parts->remainder.clear();
    if (parts->after_remainder) std::exchange(parts->after_remainder, nullptr)();
  });
  return true;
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
  if (!is_plain()) return parts_->tls->async_write_some(buffer, std::move(handler));
  // It is written whole, so that no TrySend comes into the middle of a frame.
  parts_->writing = true;
  auto write = [&parts = *parts_, buffer, handler = std::move(handler)]() mutable {
    asio::async_write(parts.socket, buffer,
                      [&parts, handler = std::move(handler)](IoError error, size_t sent) mutable {
                        parts.writing = false;
                        handler(error, sent);
                      });
  };
  if (parts_->remainder.empty()) return write();
  parts_->after_remainder = std::move(write);
}

}  // namespace kakomi
