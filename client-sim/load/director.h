#pragma once

#include <string>

#include "kakomi/load/swarm.h"

namespace kakomi::load {

// Takes a swarm through the stages of a run, and shows progress if stderr is a terminal. The first
// SIGINT or SIGTERM cuts every wait short but Finish's; a second ends the process.
class Director {
 public:
  explicit Director(Swarm& swarm);
  Director(const Director&) = delete;
  Director& operator=(const Director&) = delete;
  ~Director();

  bool interrupted() const;

  // Waits until so many have joined, or failed to.
  void Gather(int players);
  // Ends early if nobody is left.
  void Play(double seconds);
  // Waits until all have left.
  void Finish();

 private:
  void Show(const std::string& stage);
  void ClearLine() const;

  Swarm& swarm_;
  bool on_terminal_;
};

}  // namespace kakomi::load
