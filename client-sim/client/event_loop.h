#pragma once

#include <functional>
#include <memory>

#include "kakomi/client/clock.h"

namespace boost::asio {
class io_context;
}

namespace kakomi::client {

// Runs any number of online clients on one thread. It must outlive them, and its timers.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Until Stop.
  void Run();
  // Asks `done` after each event. False if the time ran out first.
  bool RunUntil(const std::function<bool()>& done, Duration timeout);
  // Handles what is ready and returns: for a game that has a main loop of its own.
  void Poll();

  // These two may be called from any thread.
  void Post(std::function<void()> task);
  void Stop();

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

// Calls back on the loop's thread, unless it has been destroyed.
class Timer {
 public:
  Timer(EventLoop& loop, std::function<void()> callback);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Asks for one call at `time`, unless an earlier one is due. Most calls thus cost nothing, and
  // the callback asks again for what it still needs.
  void WakeBy(Time time) {
    if (time < due_) Set(time);
  }

 private:
  struct State;

  void Set(Time time);

  Time due_ = kNever;
  std::shared_ptr<State> state_;
};

}  // namespace kakomi::client
