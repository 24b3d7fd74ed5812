#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <memory>
#include <string>
#include <utility>

#include "kakomi/client/dialer.h"
#include "kakomi/client/transport.h"

// What the three kinds of transport share. It is not for users of the library.
namespace kakomi::client {

// A TCP socket with or without TLS: one type, so that Beast is compiled for one alone.
class SecurableSocket {
 public:
  using executor_type = boost::asio::io_context::executor_type;
  using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, executor_type>;
  using Tls = boost::asio::ssl::stream<Socket&>;

  explicit SecurableSocket(boost::asio::io_context& context) : socket_(context) {}

  Tls& Secure(boost::asio::ssl::context& context) {
    tls_ = std::make_unique<Tls>(socket_, context);
    return *tls_;
  }

  executor_type get_executor() { return socket_.get_executor(); }
  Socket& next_layer() { return socket_; }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (tls_) return tls_->async_read_some(buffers, std::forward<Handler>(handler));
    socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (tls_) return tls_->async_write_some(buffers, std::forward<Handler>(handler));
    socket_.async_write_some(buffers, std::forward<Handler>(handler));
  }

 private:
  Socket socket_;
  std::unique_ptr<Tls> tls_;
};

// Resolves, connects and secures a socket. Pending operations keep it alive.
class SocketTransport : public Transport, public std::enable_shared_from_this<SocketTransport> {
 public:
  SocketTransport(EventLoop& loop, Dialer dialer, Listener& listener)
      : socket_(loop.context()), listener_(&listener), dialer_(std::move(dialer)) {}

  void Connect();
  void Close() override;

 protected:
  using ErrorCode = boost::system::error_code;

  virtual void OnSocketReady() = 0;

  bool closed() const { return listener_ == nullptr; }
  Listener& listener() { return *listener_; }
  SecurableSocket& socket() { return socket_; }
  const ServerAddress& address() const { return dialer_.address(); }

  void Deliver(absl::string_view bytes);
  void Fail(const absl::Status& cause);
  // Whether the connection is over, because of `error` or from before.
  bool Ended(ErrorCode error);

 private:
  void OnConnect(ErrorCode error);
  void ShakeHands();

  SecurableSocket socket_;
  Listener* listener_;
  bool heard_ = false;
  Dialer dialer_;
};

std::shared_ptr<SocketTransport> MakePlainTransport(EventLoop& loop, const Dialer& dialer,
                                                    Transport::Listener& listener);
std::shared_ptr<SocketTransport> MakeTlsTransport(EventLoop& loop, const Dialer& dialer,
                                                  Transport::Listener& listener);
std::shared_ptr<SocketTransport> MakeWebSocketTransport(EventLoop& loop, const Dialer& dialer,
                                                        Transport::Listener& listener);

}  // namespace kakomi::client
