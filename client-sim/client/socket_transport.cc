#include "kakomi/client/socket_transport.h"

#include <absl/strings/str_cat.h>
#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/error.hpp>

#include <array>
#include <fstream>

namespace kakomi::client {
namespace {

namespace asio = boost::asio;

// The protocol as it is, over TLS.
class TlsTransport final : public SocketTransport {
 public:
  using SocketTransport::SocketTransport;

  void Send(absl::string_view frames) override {
    waiting_.append(frames.data(), frames.size());
    if (writing_.empty()) Write();
  }

 private:
  void OnSocketReady() override {
    listener().OnOpen();
    Read(shared_from_this());
  }

  void Read(std::shared_ptr<SocketTransport> self) {
    if (closed()) return;
    socket().async_read_some(asio::buffer(received_),
                             [this, self = std::move(self)](ErrorCode error, size_t size) mutable {
                               if (Ended(error)) return;
                               Deliver({received_.data(), size});
                               Read(std::move(self));
                             });
  }

  void Write() {
    if (writing_.empty()) writing_.swap(waiting_);
    if (writing_.empty() || closed()) return;
    socket().async_write_some(asio::buffer(writing_),
                              [this, self = shared_from_this()](ErrorCode error, size_t size) {
                                // Reading ends the connection, after any last words of the server.
                                if (error) return;
                                writing_.erase(0, size);
                                Write();
                              });
  }

  std::string writing_;
  std::string waiting_;
  std::array<char, 2048> received_;
};

}  // namespace

absl::StatusOr<Dialer> Dialer::Create(const std::string& server, const std::string& ca_file) {
  absl::StatusOr<ServerAddress> address = ParseServerAddress(server);
  if (!address.ok()) return address.status();
  Dialer dialer;
  dialer.address_ = std::make_shared<const ServerAddress>(*std::move(address));
  if (!dialer.address_->tls) {
    if (ca_file.empty()) return dialer;
    return absl::InvalidArgumentError("a CA file is for an address with tls:// or wss://");
  }
  dialer.tls_ = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(dialer.tls_->native_handle(), TLS1_2_VERSION);
  dialer.tls_->set_verify_mode(asio::ssl::verify_peer);
  boost::system::error_code error;
  if (ca_file.empty()) {
    dialer.tls_->set_default_verify_paths(error);
    return dialer;
  }
  if (!std::ifstream(ca_file))
    return absl::NotFoundError(absl::StrCat(ca_file, ": cannot be read"));
  dialer.tls_->load_verify_file(ca_file, error);
  if (error) return absl::DataLossError(absl::StrCat(ca_file, ": holds no PEM certificate"));
  return dialer;
}

absl::StatusOr<Dialer> Dialer::Redirected(const v1::Redirect& server) const {
  const bool by_websocket = address_->websocket && !server.websocket().empty();
  const std::string& target = by_websocket ? server.websocket() : server.game();
  absl::StatusOr<ServerAddress> address = ParseServerAddress(target);
  if (!address.ok()) return address.status();
  if (!address_->tls) return Create(target);
  if (!address->tls) {
    return absl::FailedPreconditionError(
        absl::StrCat("the server redirects to ", address->HostAndPort(), ", which has no TLS"));
  }
  Dialer dialer = *this;
  dialer.address_ = std::make_shared<const ServerAddress>(*std::move(address));
  return dialer;
}

std::shared_ptr<Transport> Dialer::Dial(EventLoop& loop, Transport::Listener& listener) const {
  const auto make_stream = address_->tls ? MakeTlsTransport : MakePlainTransport;
  const auto make = address_->websocket ? MakeWebSocketTransport : make_stream;
  const std::shared_ptr<SocketTransport> transport = make(loop, *this, listener);
  transport->Connect();
  return transport;
}

std::shared_ptr<SocketTransport> MakeTlsTransport(EventLoop& loop, const Dialer& dialer,
                                                  Transport::Listener& listener) {
  return std::make_shared<TlsTransport>(loop, dialer, listener);
}

void SocketTransport::Connect() {
  ErrorCode not_numeric;
  const asio::ip::address ip = asio::ip::make_address(address().host, not_numeric);
  if (!not_numeric) {
    return socket_.next_layer().async_connect(
        {ip, address().port},
        [self = shared_from_this()](ErrorCode error) { self->OnConnect(error); });
  }
  const auto resolver = std::make_shared<asio::ip::tcp::resolver>(socket_.get_executor());
  resolver->async_resolve(
      address().host, std::to_string(address().port), asio::ip::tcp::resolver::numeric_service,
      [resolver, self = shared_from_this()](ErrorCode error,
                                            const asio::ip::tcp::resolver::results_type& found) {
        if (error || self->closed()) return self->OnConnect(error);
        asio::async_connect(self->socket_.next_layer(), found,
                            [self](ErrorCode failure, const auto&) { self->OnConnect(failure); });
      });
}

void SocketTransport::OnConnect(ErrorCode error) {
  if (closed()) return;
  if (error) {
    return Fail(absl::UnavailableError(
        absl::StrCat("cannot connect to ", address().HostAndPort(), ": ", error.message())));
  }
  socket_.next_layer().set_option(asio::ip::tcp::no_delay(true), error);
  if (address().tls) return ShakeHands();
  OnSocketReady();
}

void SocketTransport::ShakeHands() {
  SecurableSocket::Tls& tls = socket_.Secure(*dialer_.tls_);
  SSL* const ssl = tls.native_handle();
  const char* const host = address().host.c_str();
  const bool numeric = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) == 1;
  if (!numeric && (SSL_set1_host(ssl, host) != 1 || SSL_set_tlsext_host_name(ssl, host) != 1)) {
    return Fail(absl::InvalidArgumentError("TLS does not take this host name"));
  }
  tls.async_handshake(
      asio::ssl::stream_base::client, [this, ssl, self = shared_from_this()](ErrorCode error) {
        if (const auto verdict = SSL_get_verify_result(ssl); verdict != X509_V_OK) {
          return Fail(absl::UnauthenticatedError(
              absl::StrCat("the certificate of ", address().HostAndPort(),
                           " is not trusted: ", X509_verify_cert_error_string(verdict))));
        }
        if (error.category() == asio::error::get_ssl_category()) {
          return Fail(absl::FailedPreconditionError(absl::StrCat(
              "no TLS with ", address().HostAndPort(), " (does it use TLS?): ", error.message())));
        }
        if (!Ended(error)) OnSocketReady();
      });
}

void SocketTransport::Close() {
  listener_ = nullptr;
  ErrorCode ignored;
  socket_.next_layer().close(ignored);
}

void SocketTransport::Deliver(absl::string_view bytes) {
  heard_ = true;
  listener_->OnBytes(bytes);
}

void SocketTransport::Fail(const absl::Status& cause) {
  Listener* const listener = listener_;
  Close();
  if (listener != nullptr) listener->OnClosed(cause);
}

bool SocketTransport::Ended(ErrorCode error) {
  if (!error || closed()) return closed();
  const bool hung_up = error == asio::error::eof || error == asio::error::connection_reset ||
                       error == asio::ssl::error::stream_truncated;
  const std::string what = hung_up ? " closed the connection" : ": " + error.message();
  Fail(absl::UnavailableError(absl::StrCat(
      address().HostAndPort(), what,
      heard_ ? "" : " before any answer (check the port, and tls://, ws:// or wss://)")));
  return true;
}

}  // namespace kakomi::client
