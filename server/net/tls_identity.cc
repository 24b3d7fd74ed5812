#include "kakomi/net/tls_identity.h"

#include <absl/strings/str_cat.h>
#include <boost/asio/ssl/context.hpp>
#include <unistd.h>

#include <cerrno>

namespace kakomi {

absl::Status TlsIdentity::Load() {
  using boost::asio::ssl::context;
  for (const std::string* file : {&certificate_file_, &key_file_}) {
    if (access(file->c_str(), R_OK) != 0) return absl::ErrnoToStatus(errno, *file);
  }
  auto loaded = std::make_shared<context>(context::tls_server);
  SSL_CTX_set_min_proto_version(loaded->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(loaded->native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Or OpenSSL would ask on the terminal.
  loaded->set_password_callback([](size_t, context::password_purpose) { return std::string(); });

  boost::system::error_code error;
  loaded->use_certificate_chain_file(certificate_file_, error);
  if (error) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        absl::StrCat(certificate_file_, ": not a PEM certificate: ", error.message()));
  }
  loaded->use_private_key_file(key_file_, context::pem, error);
  if (error || SSL_CTX_check_private_key(loaded->native_handle()) != 1) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        absl::StrCat(key_file_, ": not the unencrypted PEM key of ", certificate_file_));
  }
  const std::lock_guard lock(mutex_);
  context_ = std::move(loaded);
  return absl::OkStatus();
}

TlsContext TlsIdentity::context() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

}  // namespace kakomi
