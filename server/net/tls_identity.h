#pragma once

#include <absl/status/status.h>

#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace boost::asio::ssl {
class context;
}

namespace kakomi {

using TlsContext = std::shared_ptr<boost::asio::ssl::context>;

// The server's certificate and key. Any thread may call it.
class TlsIdentity {
 public:
  TlsIdentity(std::string certificate_file, std::string key_file)
      : certificate_file_(std::move(certificate_file)), key_file_(std::move(key_file)) {}

  // Reads both files. New connections use them; after an error, the former pair stays in use.
  absl::Status Load();
  TlsContext context() const;

 private:
  const std::string certificate_file_;
  const std::string key_file_;
  mutable std::mutex mutex_;
  TlsContext context_;
};

}  // namespace kakomi
