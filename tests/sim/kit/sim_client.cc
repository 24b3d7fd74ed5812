#include "tests/sim/kit/sim_client.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "tests/sim/kit/checks.h"

namespace kakomi::testing {

SimClient::SimClient(Timeline& timeline, std::optional<FakeServer>& server, Referee& referee,
                     client::ClientOptions options, SocketOptions socket, Atlas atlas)
    : timeline_(timeline),
      server_(server),
      atlas_(std::move(atlas)),
      referee_(referee),
      request_(options.request),
      socket_options_(std::move(socket)),
      dial_(timeline, [this] { Dialled(); }),
      deadline_(timeline,
                [this] {
                  client_.OnTime(timeline_.now());
                  Rearm();
                }),
      client_(std::move(options), *this, this) {
  client_.Start(timeline_.now());
  Rearm();
}

void SimClient::Turn(Direction direction) {
  client_.Turn(direction, timeline_.now());
  Rearm();
}

void SimClient::Send(const v1::ClientMessage& message) {
  client_.Send(message, timeline_.now());
  Rearm();
}

void SimClient::Leave() {
  Excuse();
  client_.Leave(timeline_.now());
  Rearm();
}

void SimClient::Dial(std::optional<FakeServer>& server) {
  dialled_ = &server;
  dial_.Set(timeline_.now() + 2 * socket_options_.weather.latency);
}

void SimClient::Close() {
  dial_.Set(kNever);
  if (std::exchange(connected_, false)) socket_->HangUp();
}

void SimClient::Dialled() {
  const auto on_bytes = [this](absl::string_view bytes) {
    client_.OnBytes(bytes, timeline_.now());
    Rearm();
  };
  const auto on_close = [this] {
    client_.OnDisconnected(absl::UnavailableError("the connection is down"), timeline_.now());
    Rearm();
  };
  if (!*dialled_) return on_close();
  FakeServer& server = **dialled_;
  socket_options_.shard = static_cast<int>(server.random().Below(server.shards()));
  socket_ = FakeSocket::Connect(server, socket_options_, on_bytes, on_close);
  connected_ = true;
  client_.OnConnected(timeline_.now());
  Rearm();
}

void SimClient::OnStateChange(client::ClientState state) {
  if (state != client::ClientState::kStopped) return;
  const bool was_seated = client_.seat() != kNobody;
  if (absl::IsDataLoss(client_.outcome()) || client_.error_code() == v1::ERROR_CODE_BAD_MESSAGE ||
      (was_seated && !excused_)) {
    referee_.Fail(absl::InternalError(
        absl::StrCat(request_.join().name(), " was lost: ", client_.outcome().message())));
  }
}

void SimClient::OnDiff(const v1::Diff& diff, std::optional<Duration> /*gap*/) {
  Judge(diff.paints_size() + diff.chunks_size() + diff.dropped_chunks_size() > 0);
}

void SimClient::OnMessage(const v1::ServerMessage& message) {
  if (message.has_match_end()) last_news_ = timeline_.now();
}

void SimClient::Judge(bool with_cells) {
  last_news_ = timeline_.now();
  referee_.Judge(client_.mirror(), with_cells);
  if (client_.stats().ticks_taken_back > 0) {
    referee_.Fail(absl::InternalError("a tick that a client saw was taken back"));
  }
  const MirrorPlayer* self = client_.self();
  if (self == nullptr) return;
  if (self->alive) referee_.Fail(CheckSight(client_.mirror(), self->head));
  if (self->profile.name() != request_.join().name()) {
    referee_.Fail(absl::InternalError(
        absl::StrCat(request_.join().name(), " finds ", self->profile.name(), " in its seat")));
  }
}

}  // namespace kakomi::testing
