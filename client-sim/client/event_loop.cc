#include "kakomi/client/event_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <utility>

namespace kakomi::client {

EventLoop::EventLoop() : context_(std::make_unique<boost::asio::io_context>(1)) {}

EventLoop::~EventLoop() = default;

void EventLoop::Run() {
  const auto keep_running = boost::asio::make_work_guard(*context_);
  context_->run();
}

bool EventLoop::RunUntil(const std::function<bool()>& done, Duration timeout) {
  const Time deadline = Clock::now() + timeout;
  context_->restart();
  const auto keep_running = boost::asio::make_work_guard(*context_);
  while (!done()) {
    if (context_->run_one_until(deadline) == 0) return done();
  }
  return true;
}

void EventLoop::Poll() {
  context_->restart();
  context_->poll();
}

void EventLoop::Post(std::function<void()> task) { boost::asio::post(*context_, std::move(task)); }

void EventLoop::Stop() { context_->stop(); }

struct Timer::State {
  boost::asio::steady_timer timer;
  std::function<void()> callback;
  Timer* owner;
};

Timer::Timer(EventLoop& loop, std::function<void()> callback)
    : state_(std::make_shared<State>(
          State{boost::asio::steady_timer(loop.context()), std::move(callback), this})) {}

Timer::~Timer() {
  state_->owner = nullptr;
  state_->timer.cancel();
}

void Timer::Set(Time time) {
  due_ = time;
  state_->timer.expires_at(time);
  state_->timer.async_wait([state = state_, time](boost::system::error_code cancelled) {
    if (cancelled || state->owner == nullptr || state->owner->due_ != time) return;
    state->owner->due_ = kNever;
    state->callback();
  });
}

}  // namespace kakomi::client
