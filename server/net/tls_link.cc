#include "kakomi/net/tls_link.h"

#include <array>
#include <memory>

#include "kakomi/net/queued_link.h"

namespace kakomi {
namespace {

class TlsLink final : public QueuedLink {
 public:
  TlsLink(Stream stream, Peer peer)
      : QueuedLink(stream.get_executor(), std::move(peer)), stream_(std::move(stream)) {}

  void Start(Shard& shard) {
    connection().Open(shard);
    Read();
  }

 private:
  void Read() {
    if (closing()) return;
    stream_.async_read_some(asio::buffer(input_),
                            [this, alive = shared_from_this()](IoError error, size_t size) {
                              if (error) return Drop();
                              connection().Receive({input_.data(), size});
                              Read();
                            });
  }

  void StartWrite(absl::string_view frames) override {
    stream_.async_write_some(
        asio::buffer(frames.data(), frames.size()),
        [this, alive = shared_from_this()](IoError error, size_t size) { Wrote(error, size); });
  }

  void CloseStream() override { stream_.Close(); }

  Stream stream_;
  std::array<char, 256> input_;
};

}  // namespace

void ServeTls(Stream stream, Peer peer, Shard& shard) {
  std::make_shared<TlsLink>(std::move(stream), std::move(peer))->Start(shard);
}

}  // namespace kakomi
