#include "kakomi/net/listeners.h"

#include <absl/strings/str_cat.h>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/thread_pool.hpp>
#include <netinet/tcp.h>
#include <pthread.h>

#include <atomic>
#include <list>
#include <thread>

#include "kakomi/match/log.h"
#include "kakomi/net/handshake.h"

namespace kakomi {
namespace {

using asio::ip::tcp;

// A storm of connections reaches the shards no faster than this, so that their ticks keep time
// and they notice an overload before it is deep. A TLS handshake costs far more than a plain one.
constexpr Duration kAcceptPause = std::chrono::milliseconds(10);
constexpr int kPlainAcceptsPerShard = 12;
constexpr int kTlsAcceptsPerShard = 4;
constexpr Duration kAcceptBackOff = std::chrono::milliseconds(100);

// Beyond this the kernel takes no more for a client that does not read, so the server notices.
constexpr int kUnsentBytes = 16 * 1024;

constexpr size_t kHttpWorkers = 2;
constexpr int kMaxWaitingRequests = 64;

}  // namespace

class ListeningPort {
 public:
  ListeningPort(asio::io_context& context, Doorway doorway)
      : context_(context),
        acceptor_(context),
        pause_(context.get_executor()),
        doorway_(std::move(doorway)) {}

  absl::StatusOr<HostPort> Bind(const HostPort& where) {
    try {
      const auto found = tcp::resolver(context_).resolve(where.host, std::to_string(where.port),
                                                         tcp::resolver::passive);
      // A name such as localhost has both kinds of address, and more clients try IPv4.
      tcp::endpoint endpoint = *found.begin();
      for (const auto& entry : found) {
        if (endpoint.address().is_v6() && entry.endpoint().address().is_v4()) endpoint = entry;
      }
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
      acceptor_.bind(endpoint);
      acceptor_.listen(UINT16_MAX);
      acceptor_.non_blocking(true);
      // Accepted sockets inherit these.
      acceptor_.set_option(tcp::no_delay(true));
      setsockopt(acceptor_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kUnsentBytes,
                 sizeof kUnsentBytes);
      return HostPort{endpoint.address().to_string(), acceptor_.local_endpoint().port()};
    } catch (const boost::system::system_error& error) {
      const std::string message =
          absl::StrCat("cannot listen on ", ToString(where), ": ", error.code().message());
      return error.code() == asio::error::address_in_use ? absl::AlreadyExistsError(message)
                                                         : absl::UnavailableError(message);
    }
  }

  void AwaitConnection() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](IoError error) {
      if (!error) AcceptSome();
    });
  }

  void Close() {
    IoError ignored;
    acceptor_.close(ignored);
  }

 private:
  void AcceptSome() {
    const Instant now = std::chrono::steady_clock::now();
    if (now >= round_ends_) {
      round_ends_ = now + kAcceptPause;
      budget_ = doorway_.pool.size() *
                (doorway_.policy.tls == nullptr ? kPlainAcceptsPerShard : kTlsAcceptsPerShard);
    }
    for (; budget_ > 0; --budget_) {
      sockaddr_storage from{};
      socklen_t size = sizeof from;
      const int descriptor = accept4(acceptor_.native_handle(), reinterpret_cast<sockaddr*>(&from),
                                     &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (descriptor >= 0) {
        HandOver(descriptor, IpAddressOf(from));
      } else if (errno == EAGAIN) {
        return AwaitConnection();
      } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        return BackOff(absl::ErrnoToStatus(errno, "new connections have to wait"), now);
      }
    }
    ResumeAt(round_ends_);
  }

  void BackOff(const absl::Status& cause, Instant now) {
    if (warnings_.Take(now, 1, std::chrono::minutes(1))) LogWarning(std::string(cause.message()));
    ResumeAt(now + kAcceptBackOff);
  }

  void ResumeAt(Instant when) {
    pause_.expires_at(when);
    pause_.async_wait([this](IoError) { AcceptSome(); });
  }

  void HandOver(int descriptor, const IpAddress& from) {
    const bool internal = doorway_.kind == PortKind::kInternal;
    const int shard = internal ? kNoShard : static_cast<int>(accepted_++ % doorway_.pool.size());
    asio::io_context& context = internal ? context_ : doorway_.pool.context(shard);
    asio::post(context, [this, &context, descriptor, from, shard] {
      BeginHandshake(AdoptSocket(context, descriptor), from, doorway_, shard);
    });
  }

  asio::io_context& context_;
  tcp::acceptor acceptor_;
  Timer pause_;
  Doorway doorway_;
  uint64_t accepted_ = 0;
  Instant round_ends_;
  int budget_ = 0;
  TokenBucket warnings_;
};

struct Listeners::State {
  bool Offload(std::function<void()> task) {
    if (waiting_requests >= kMaxWaitingRequests) return false;
    ++waiting_requests;
    asio::post(workers, [this, task = std::move(task)] {
      task();
      --waiting_requests;
    });
    return true;
  }

  ShardPool& pool;
  Limits limits;
  NetworkPolicy policy;
  asio::io_context context{1};
  std::list<ListeningPort> ports;
  std::atomic<int> waiting_requests = 0;
  asio::thread_pool workers{kHttpWorkers};
  std::thread thread;
};

Listeners::Listeners(ShardPool& pool, const Limits& limits, NetworkPolicy policy)
    : state_(new State{pool, limits, std::move(policy)}) {}

Listeners::~Listeners() { Stop(); }

absl::StatusOr<HostPort> Listeners::Listen(PortKind kind, const HostPort& where,
                                           const HttpRouter* router) {
  State& state = *state_;
  Doorway doorway{kind,
                  state.policy,
                  state.pool,
                  std::make_shared<Gate>(state.limits),
                  state.limits.handshake,
                  router,
                  [&state](std::function<void()> task) { return state.Offload(std::move(task)); }};
  absl::StatusOr<HostPort> bound =
      state.ports.emplace_back(state.context, std::move(doorway)).Bind(where);
  if (!bound.ok()) state.ports.pop_back();
  return bound;
}

void Listeners::Start() {
  for (ListeningPort& port : state_->ports) port.AwaitConnection();
  state_->thread = std::thread([this] {
    pthread_setname_np(pthread_self(), "listeners");
    state_->context.run();
  });
}

void Listeners::Stop() {
  state_->context.stop();
  if (state_->thread.joinable()) state_->thread.join();
  for (ListeningPort& port : state_->ports) port.Close();
  state_->workers.join();
}

}  // namespace kakomi
