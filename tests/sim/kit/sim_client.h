#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kakomi/client/client.h"
#include "tests/sim/kit/fake_socket.h"
#include "tests/sim/kit/referee.h"

namespace kakomi::testing {

// The real client library on a fake socket, with a referee looking at its mirror.
class SimClient final : private client::Link, private client::Observer {
 public:
  using Atlas = std::function<std::optional<FakeServer>&(const v1::Redirect&)>;

  // `server` is empty while it is down. Each connection goes to a random shard of it. In a fleet,
  // `atlas` finds the others.
  SimClient(Timeline& timeline, std::optional<FakeServer>& server, Referee& referee,
            client::ClientOptions options, SocketOptions socket, Atlas atlas = nullptr);
  ~SimClient() override { Close(); }

  const client::Client& client() const { return client_; }
  const v1::ClientMessage& request() const { return request_; }
  // Null between connections.
  FakeSocket* socket() { return connected_ ? socket_.get() : nullptr; }
  // When it last heard news of its match.
  Instant last_news() const { return last_news_; }

  void Turn(Direction direction);
  void Send(const v1::ClientMessage& message);
  void Leave();
  // Whatever happens to its seat from now on is no fault of the server's.
  void Excuse() { excused_ = true; }
  bool excused() const { return excused_; }

 private:
  void Connect() override { Dial(server_); }
  void ConnectTo(const v1::Redirect& server) override { Dial(atlas_(server)); }
  void Send(absl::string_view frames) override { socket_->Write(frames); }
  void Close() override;

  void OnStateChange(client::ClientState state) override;
  void OnSnapshot() override { Judge(/*with_cells=*/true); }
  void OnDiff(const v1::Diff& diff, std::optional<Duration> gap) override;
  void OnDesync(const absl::Status& cause) override { referee_.Fail(cause); }
  void OnMessage(const v1::ServerMessage& message) override;

  void Dial(std::optional<FakeServer>& server);
  void Dialled();
  void Judge(bool with_cells);
  void Rearm() { deadline_.Set(client_.next_deadline()); }

  Timeline& timeline_;
  std::optional<FakeServer>& server_;
  std::optional<FakeServer>* dialled_ = nullptr;
  Atlas atlas_;
  Referee& referee_;
  v1::ClientMessage request_;
  SocketOptions socket_options_;
  std::shared_ptr<FakeSocket> socket_;
  bool connected_ = false;
  bool excused_ = false;
  Instant last_news_;
  Alarm dial_;
  Alarm deadline_;
  client::Client client_;
};

}  // namespace kakomi::testing
