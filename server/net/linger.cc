#include "kakomi/net/linger.h"

#include <array>
#include <atomic>
#include <memory>

namespace kakomi {
namespace {

constexpr auto kLingerTime = std::chrono::seconds(1);
constexpr int kMaxLingerReads = 64;
// No other limit counts these sockets.
constexpr int kMaxLingering = 256;
std::atomic<int> lingering_sockets = 0;

class Linger : public std::enable_shared_from_this<Linger> {
 public:
  explicit Linger(Socket socket) : socket_(std::move(socket)), deadline_(socket_.get_executor()) {
    ++lingering_sockets;
  }
  ~Linger() { --lingering_sockets; }

  void Start() {
    deadline_.expires_after(kLingerTime);
    deadline_.async_wait(
        [self = shared_from_this()](IoError error) { self->socket_.close(error); });
    Discard(kMaxLingerReads);
  }

 private:
  void Discard(int reads_left) {
    socket_.async_read_some(asio::buffer(discarded_),
                            [self = shared_from_this(), reads_left](IoError error, size_t) {
                              if (error) {
                                self->deadline_.cancel();
                              } else if (reads_left > 0) {
                                self->Discard(reads_left - 1);
                              }
                            });
  }

  Socket socket_;
  Timer deadline_;
  std::array<char, 2048> discarded_;
};

}  // namespace

void CloseGently(Socket socket) {
  IoError error;
  socket.cancel(error);
  socket.shutdown(Socket::shutdown_send, error);
  if (!error && lingering_sockets < kMaxLingering)
    std::make_shared<Linger>(std::move(socket))->Start();
}

}  // namespace kakomi
