// The client: joins a server, and lets a built-in brain play until it has won some land.

#include <chrono>
#include <iostream>

#include "kakomi/client/online_client.h"

using kakomi::client::Client;
using kakomi::client::ClientState;

int main(int argc, char** argv) {
  const auto dialer = kakomi::client::Dialer::Create(argc > 1 ? argv[1] : "127.0.0.1:7777");
  if (!dialer.ok()) {
    std::cerr << dialer.status().message() << "\n";
    return 2;
  }

  kakomi::client::EventLoop loop;
  kakomi::client::OnlineClient online(
      loop, *dialer, {.request = kakomi::client::QuickMatch("Ada"), .make_brain = [] {
                        return kakomi::MakeBrain("easy", /*seed=*/1).value();
                      }});
  Client& client = online.client();
  const auto has_stopped = [&] { return client.state() == ClientState::kStopped; };
  const auto has_land = [&] { return client.self() != nullptr && client.self()->score > 0; };

  loop.RunUntil([&] { return has_stopped() || has_land(); }, std::chrono::seconds(60));
  if (!has_land()) {
    std::cerr << (has_stopped() ? client.outcome().message() : "won nothing in a minute") << "\n";
    return 1;
  }
  std::cout << "won " << client.self()->score << " cells under the "
            << client.mirror().settings().rules() << " rules\n";

  client.Leave(kakomi::client::Clock::now());
  loop.RunUntil(has_stopped, std::chrono::seconds(5));
}
