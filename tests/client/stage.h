#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kakomi/client/client.h"
#include "kakomi/match/match.h"
#include "kakomi/match/settings.h"
#include "kakomi/sync/diff_encoder.h"

namespace kakomi::client {

using std::chrono::milliseconds;
using std::chrono::seconds;

struct Scene {
  ClientOptions options{.request = QuickMatch("Ada")};
  Observer* observer = nullptr;
  v1::Settings settings = Quick();
  GridSize map{64, 64};
  std::vector<std::string> players = {"Ada"};  // The client has the first seat.
  bool waits_for_start = false;
  Duration round_trip{};
  Duration jitter{};
  bool split_bytes = false;

  // Endless, with the shortest countdown.
  static v1::Settings Quick(uint32_t tick_rate = 10);
};

// One client and a server for it alone, on a made-up clock. The match is real; the rest of the
// server does just what the protocol says, and whatever a test tells it.
class Stage final : private Link {
 public:
  explicit Stage(Scene scene = {});

  Client& client() { return client_; }
  const Match& match() const { return *match_; }
  Time now() const { return now_; }
  const std::vector<Time>& dials() const { return dials_; }
  // The address of each dial, or "-" where it was the server that the client was given.
  const std::string& route() const { return route_; }
  const std::vector<v1::ClientMessage>& received() const { return received_; }
  int CountReceived(v1::ClientMessage::BodyCase kind) const;

  void Run(Duration duration);
  void SetRoundTrip(Duration round_trip) { scene_.round_trip = round_trip; }

  void Send(const v1::ServerMessage& message);
  void SendBytes(const std::string& bytes);
  void SendError(v1::ErrorCode code, bool fatal);
  // The address "nowhere" cannot be reached, and any other leads to this server.
  void Redirect(const std::string& address);
  void SendSnapshot();
  void Drop();
  // Answers the next requests for a seat with this error.
  void Refuse(std::optional<v1::ErrorCode> code) { refusal_ = code; }
  // Its messages are lost, but the connection stays.
  void SetMute(bool mute) { mute_ = mute; }
  // Ticks that fall due meanwhile come all at once afterwards.
  void Stall(Duration duration) { stalled_until_ = now_ + duration; }
  void SpoilNextHash() { spoil_hash_ = true; }
  void Kill();
  // Comes back with the match paused at `state`.
  void Restart(const v1::MatchState& state);
  void Command(v1::Command command) { inputs_.set_command(command); }
  void OpenMatch(const std::vector<std::string>& players);

 private:
  struct Event {
    Time due;
    std::function<void()> happen;
  };
  struct WaitingTurn {
    v1::Turn turn;
    Duration early;
  };

  void Connect() override { Answer("-"); }
  void ConnectTo(const v1::Redirect& server) override { Answer(server.game()); }
  void Send(absl::string_view frames) override;
  void Close() override;

  void Answer(const std::string& address);
  void Carry(std::deque<Event>& way, std::function<void()> happen);
  void Receive(const v1::ClientMessage& message);
  void Admit(const v1::ClientMessage& request);
  void PlayTick();
  void AnnounceEnd();
  Duration period() const { return Duration(seconds(1)) / scene_.settings.tick_rate(); }

  Scene scene_;
  Time now_ = Time() + seconds(1000);
  Time next_tick_ = now_;
  Time stalled_until_;
  Random random_{7};
  std::deque<Event> to_client_;
  std::deque<Event> to_server_;
  std::vector<Time> dials_;
  std::string route_;
  std::vector<v1::ClientMessage> received_;

  bool alive_ = true;
  bool admitted_ = false;
  bool mute_ = false;
  bool spoil_hash_ = false;
  std::optional<v1::ErrorCode> refusal_;
  int matches_ = 0;
  std::shared_ptr<const Arena> arena_;
  std::unique_ptr<Match> match_;
  std::optional<DiffEncoder> encoder_;
  v1::TickInputs inputs_;
  std::deque<WaitingTurn> turns_;
  Client client_;
};

}  // namespace kakomi::client
