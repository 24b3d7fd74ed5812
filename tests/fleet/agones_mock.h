#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/fleet/agones_model.h"

namespace kakomi::testing {

// An AgonesModel behind real HTTP on 127.0.0.1, in real time.
class AgonesMock {
 public:
  // Reserves a port, which refuses connections for now.
  AgonesMock();
  ~AgonesMock();

  uint16_t port() const { return port_; }
  // Takes connections, and answers none before Start.
  void Listen() const;
  void Start();

  // Plays an outside allocator. False unless the server was Ready.
  bool Allocate();
  std::string state();
  int health_pings();
  std::vector<std::string> calls();

 private:
  // Locks the model, and brings it up to the present.
  std::unique_lock<std::mutex> CatchUp();
  void Serve(int connection);

  int listener_;
  uint16_t port_ = 0;
  std::mutex mutex_;
  AgonesModel model_{std::chrono::milliseconds(30)};
  std::thread thread_;
};

}  // namespace kakomi::testing
