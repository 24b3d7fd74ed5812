#pragma once

#include <cstdint>

namespace kakomi::client {

// What a client has counted since it started.
struct ClientStats {
  uint64_t joins = 0;
  uint64_t resumes = 0;
  uint64_t redirects = 0;
  uint64_t ticks_received = 0;
  // Skipped on a live connection, or over three periods behind the match's schedule.
  uint64_t ticks_missed = 0;
  // Seen, but no longer part of the match after a resume.
  uint64_t ticks_taken_back = 0;
  uint64_t desyncs = 0;
  uint64_t captures = 0;  // Its own.
  uint64_t turns_sent = 0;
  uint64_t turns_on_time = 0;
  // Messages and their length prefixes, after the first snapshot.
  uint64_t bytes_in_play = 0;

  ClientStats& operator+=(const ClientStats& other) {
    joins += other.joins;
    resumes += other.resumes;
    redirects += other.redirects;
    ticks_received += other.ticks_received;
    ticks_missed += other.ticks_missed;
    ticks_taken_back += other.ticks_taken_back;
    desyncs += other.desyncs;
    captures += other.captures;
    turns_sent += other.turns_sent;
    turns_on_time += other.turns_on_time;
    bytes_in_play += other.bytes_in_play;
    return *this;
  }
};

}  // namespace kakomi::client
