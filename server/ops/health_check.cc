#include "kakomi/ops/health_check.h"

#include <absl/strings/str_cat.h>
#include <openssl/bio.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <memory>

#include "kakomi/net/address.h"

namespace kakomi {
namespace {

constexpr unsigned kHealthCheckSeconds = 10;

}  // namespace

absl::Status AskOwnHealth(const Config& config) {
  const bool internal = !config.metrics_listen.empty();
  std::string address = internal ? config.metrics_listen : config.http;
  if (address.empty()) address = ToString(HostPort{"127.0.0.1", kDefaultHttpPort});
  if (address == "none") {
    return absl::FailedPreconditionError("--health-check needs --http or --metrics-listen");
  }
  HostPort where = ParseHostPort(address).value();
  if (where.host == "0.0.0.0" || where.host == "::") where.host = "127.0.0.1";

  alarm(kHealthCheckSeconds);  // A server that hangs must fail the check too.
  std::unique_ptr<BIO, decltype(&BIO_free_all)> stream(BIO_new_connect(ToString(where).c_str()),
                                                       BIO_free_all);
  // The certificate is for the public name, and this asks nothing secret: so it is not verified.
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls(SSL_CTX_new(TLS_client_method()),
                                                              SSL_CTX_free);
  const auto own = ParseIpAddress(where.host);
  if (!internal && own && NetworkList::Parse(config.trusted_proxies)->Contains(*own)) {
    BIO_puts(stream.get(), "PROXY UNKNOWN\r\n");
  }
  if (!internal && !config.tls_cert.empty()) {
    stream.reset(BIO_push(BIO_new_ssl(tls.get(), /*client=*/1), stream.release()));
  }
  BIO_puts(stream.get(), "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  std::string answer;
  char block[1024];
  for (int size = 0; (size = BIO_read(stream.get(), block, sizeof block)) > 0;)
    answer.append(block, size);

  if (answer.starts_with("HTTP/1.1 200")) return absl::OkStatus();
  if (answer.empty())
    return absl::UnavailableError(absl::StrCat("no answer from ", ToString(where)));
  return absl::UnavailableError(
      absl::StrCat(ToString(where), " answers ", answer.substr(0, answer.find('\r'))));
}

}  // namespace kakomi
