#include "kakomi/load/director.h"

#include <absl/strings/str_format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

namespace kakomi::load {
namespace {

using client::Clock;

constexpr std::chrono::milliseconds kGlance{100};
// Counting visits every bot, so it is rare while they are being timed.
constexpr std::chrono::seconds kCountInterval{1};

std::atomic<bool> interrupt_seen = false;

void HandleSignals(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void NoteInterrupt(int /*signal*/) {
  interrupt_seen = true;
  HandleSignals(SIG_DFL);
}

}  // namespace

Director::Director(Swarm& swarm) : swarm_(swarm), on_terminal_(isatty(STDERR_FILENO) == 1) {
  interrupt_seen = false;
  HandleSignals(NoteInterrupt);
}

Director::~Director() { HandleSignals(SIG_DFL); }

bool Director::interrupted() const { return interrupt_seen; }

void Director::Gather(int players) {
  swarm_.Resize(players);
  do {
    Show("joining");
    std::this_thread::sleep_for(kGlance);
  } while (!interrupted() && !swarm_.Settled());
  ClearLine();
}

void Director::Play(double seconds) {
  const client::Time start = Clock::now();
  const client::Time end =
      start + std::chrono::duration_cast<client::Duration>(std::chrono::duration<double>(seconds));
  client::Time next_count = start;
  for (client::Time now = start; now < end && !interrupted(); now = Clock::now()) {
    if (now >= next_count) {
      if (swarm_.Count().active() == 0) break;
      Show(absl::StrFormat("%d/%g s", (now - start) / kCountInterval, seconds));
      next_count += kCountInterval;
    }
    std::this_thread::sleep_until(std::min(end, now + kGlance));
  }
  ClearLine();
}

void Director::Finish() {
  swarm_.Resize(0);
  while (!swarm_.Settled()) {
    Show("leaving");
    std::this_thread::sleep_for(kGlance);
  }
  ClearLine();
}

void Director::Show(const std::string& stage) {
  if (!on_terminal_) return;
  const Counts counts = swarm_.Count();
  std::string line = absl::StrFormat(
      "%s: %d playing, %d reconnecting, %d failed or lost, %d desyncs, %d ticks missed", stage,
      counts.in_room, counts.reconnecting, counts.failed + counts.lost, counts.stats.desyncs,
      counts.stats.ticks_missed);
  // A line that wraps could not be overwritten.
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line.resize(std::min<size_t>(line.size(), size.ws_col - 1));
  }
  std::cerr << "\r" + line + "\033[K";
}

void Director::ClearLine() const {
  if (on_terminal_) std::cerr << "\r\033[K";
}

}  // namespace kakomi::load
