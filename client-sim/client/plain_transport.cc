// The protocol over TCP without TLS, which is what a load generator's thousands of bots use.
//
// Asio follows each read with a second that finds nothing. So once a socket is connected it moves
// to a level-triggered epoll, which Asio watches as one descriptor.

#include <boost/asio/posix/stream_descriptor.hpp>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <vector>

#include "kakomi/client/socket_transport.h"

namespace kakomi::client {

class PlainTransport;

// One for each event loop.
class PlainSockets final : public boost::asio::io_context::service {
 public:
  static inline boost::asio::io_context::id id;
  using Buffer = std::array<char, 16384>;

  explicit PlainSockets(boost::asio::io_context& context)
      : service(context), poller_(std::in_place, context, epoll_create1(EPOLL_CLOEXEC)) {
    Await();
  }

  bool Add(int descriptor, PlainTransport& transport) {
    if (descriptor >= std::ssize(transports_)) transports_.resize(descriptor + 1);
    transports_[descriptor] = &transport;
    return Control(EPOLL_CTL_ADD, descriptor, EPOLLIN);
  }

  void WatchWritable(int descriptor, bool watch) {
    Control(EPOLL_CTL_MOD, descriptor, watch ? EPOLLIN | EPOLLOUT : EPOLLIN);
  }

  // Closing it is not enough while a child process that is starting has a copy.
  void Remove(int descriptor) {
    transports_[descriptor] = nullptr;
    Control(EPOLL_CTL_DEL, descriptor, 0);
  }

 private:
  void shutdown() override { poller_.reset(); }

  bool Control(int change, int descriptor, uint32_t events) {
    epoll_event event{events, {.fd = descriptor}};
    return poller_ && epoll_ctl(poller_->native_handle(), change, descriptor, &event) == 0;
  }

  void Await() {
    poller_->async_wait(boost::asio::posix::descriptor_base::wait_read,
                        [this](boost::system::error_code cancelled) {
                          if (cancelled) return;
                          ServeReady();
                          Await();
                        });
  }

  void ServeReady();

  std::optional<boost::asio::posix::stream_descriptor> poller_;
  std::vector<PlainTransport*> transports_;  // By descriptor.
  Buffer received_;
};

class PlainTransport final : public SocketTransport {
 public:
  PlainTransport(EventLoop& loop, const Dialer& dialer, Listener& listener)
      : SocketTransport(loop, dialer, listener),
        sockets_(boost::asio::use_service<PlainSockets>(loop.context())) {}

  void Send(absl::string_view frames) override {
    if (!waiting_.empty()) return static_cast<void>(waiting_.append(frames.data(), frames.size()));
    frames.remove_prefix(Write(frames));
    if (frames.empty()) return;
    waiting_ = std::string(frames);
    sockets_.WatchWritable(descriptor_, true);
  }

  void Close() override {
    SocketTransport::Close();
    if (descriptor_ < 0) return;
    sockets_.Remove(descriptor_);
    close(std::exchange(descriptor_, -1));
  }

  void OnReady(uint32_t events, PlainSockets::Buffer& buffer) {
    const std::shared_ptr<SocketTransport> keep_alive = shared_from_this();
    if ((events & EPOLLOUT) != 0) {
      waiting_.erase(0, Write(waiting_));
      if (waiting_.empty()) sockets_.WatchWritable(descriptor_, false);
    }
    const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size > 0) return Deliver({buffer.data(), static_cast<size_t>(size)});
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    Ended(size == 0 ? boost::asio::error::eof : LastError());
  }

 private:
  static ErrorCode LastError() { return {errno, boost::system::system_category()}; }

  void OnSocketReady() override {
    descriptor_ = socket().next_layer().release();
    if (sockets_.Add(descriptor_, *this)) return listener().OnOpen();
    Ended(LastError());
  }

  // What the kernel took. A broken connection takes everything: reading ends it, after any last
  // words of the server.
  size_t Write(absl::string_view bytes) const {
    const ssize_t sent = send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) return sent;
    return errno == EAGAIN || errno == EINTR ? 0 : bytes.size();
  }

  PlainSockets& sockets_;
  int descriptor_ = -1;
  std::string waiting_;
};

void PlainSockets::ServeReady() {
  std::array<epoll_event, 256> ready;
  const int count = epoll_wait(poller_->native_handle(), ready.data(), ready.size(), 0);
  for (int i = 0; i < count; ++i) {
    if (i + 1 < count) __builtin_prefetch(transports_[ready[i + 1].data.fd]);
    PlainTransport* transport = transports_[ready[i].data.fd];
    if (transport != nullptr) transport->OnReady(ready[i].events, received_);
  }
}

std::shared_ptr<SocketTransport> MakePlainTransport(EventLoop& loop, const Dialer& dialer,
                                                    Transport::Listener& listener) {
  return std::make_shared<PlainTransport>(loop, dialer, listener);
}

}  // namespace kakomi::client
