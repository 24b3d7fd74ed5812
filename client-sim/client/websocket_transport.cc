#include <absl/strings/str_cat.h>
#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <deque>

#include "kakomi/client/socket_transport.h"
#include "kakomi/sync/framing.h"

namespace kakomi::client {

// Beast calls this after the closing handshake. The transport closes the socket itself.
template <typename Handler>
void async_teardown(boost::beast::role_type /*role*/, SecurableSocket& socket, Handler&& handler) {
  boost::asio::post(socket.get_executor(),
                    boost::beast::bind_front_handler(std::forward<Handler>(handler),
                                                     boost::system::error_code()));
}

namespace {

namespace websocket = boost::beast::websocket;

// One message a frame, so the lengths are taken off on the way out and put back on the way in.
class WebSocketTransport final : public SocketTransport {
 public:
  using SocketTransport::SocketTransport;

  void Send(absl::string_view frames) override {
    const bool idle = outbox_.empty();
    FrameReader reader(frames.size());
    while (const auto message = reader.Next(frames)) outbox_.emplace_back(*message);
    if (idle) Write();
  }

 private:
  void OnSocketReady() override {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(kMaxServerMessageBytes);
    stream_.async_handshake(response_, address().HostAndPort(), address().path,
                            [this, self = shared_from_this()](ErrorCode error) {
                              if (error == websocket::error::upgrade_declined) return Declined();
                              if (Ended(error)) return;
                              response_ = {};
                              listener().OnOpen();
                              Read();
                            });
  }

  void Declined() {
    const unsigned status = response_.result_int();
    const bool passing = status == 429 || status >= 500;
    Fail(absl::Status(
        passing ? absl::StatusCode::kUnavailable : absl::StatusCode::kFailedPrecondition,
        absl::StrCat(address().HostAndPort(), address().path,
                     " refused the WebSocket with HTTP status ", status)));
  }

  void Read() {
    if (closed()) return;
    stream_.async_read(received_, [this, self = shared_from_this()](ErrorCode error, size_t size) {
      if (Ended(error == websocket::error::closed ? boost::asio::error::eof : error)) return;
      frame_.clear();
      AppendFrame({static_cast<const char*>(received_.data().data()), size}, frame_);
      received_.clear();
      Deliver(frame_);
      Read();
    });
  }

  void Write() {
    if (outbox_.empty() || closed()) return;
    stream_.async_write(boost::asio::buffer(outbox_.front()),
                        [this, self = shared_from_this()](ErrorCode error, size_t /*size*/) {
                          // Reading ends the connection, after any last words of the server.
                          if (error) return;
                          outbox_.pop_front();
                          Write();
                        });
  }

  websocket::stream<SecurableSocket&, /*deflateSupported=*/false> stream_{socket()};
  websocket::response_type response_;
  boost::beast::flat_buffer received_;
  std::string frame_;
  std::deque<std::string> outbox_;
};

}  // namespace

std::shared_ptr<SocketTransport> MakeWebSocketTransport(EventLoop& loop, const Dialer& dialer,
                                                        Transport::Listener& listener) {
  return std::make_shared<WebSocketTransport>(loop, dialer, listener);
}

}  // namespace kakomi::client
