#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kakomi/rules/world.h"
#include "kakomi/v1/state.pb.h"

namespace kakomi {

inline constexpr int kColours = 16;

// Up to this many seats, every client knows every player, and a player may have any colour.
inline constexpr int kMaxSeatsInFullSight = 64;
// Up to this many cells, a small match is sent whole. Its snapshot then takes a few milliseconds at
// worst; a larger one would stall a tick.
inline constexpr Cell kMaxCellsInFullSight = 1024 * 1024;

// In a big match the seat decides the colour, so that a client can draw a stranger's territory.
constexpr uint32_t ColourOfSeat(SeatId seat) { return (seat - 1) % kColours + 1; }

// What a match knows of a player, beyond its place on the board.
struct SeatInfo {
  uint32_t arrival = 0;  // Counts the match's arrivals from 1; 0 while the seat is empty.
  v1::Profile profile;
  uint64_t points = 0;
  uint32_t knockouts = 0;
  Tick respawn_tick = 0;
  bool away = false;
  Tick changed_tick = 0;  // When it last changed in a way that steps and scores do not show.

  bool occupied() const { return arrival != 0; }
};

// All of a match that clients may see.
struct Board {
  Board(std::shared_ptr<const Arena> map, int seat_count)
      : arena(std::move(map)), world(arena, seat_count), seats(seat_count + 1) {}

  bool is_crowd() const { return world.seats() > kMaxSeatsInFullSight; }
  bool is_windowed() const { return is_crowd() || world.size().cells() > kMaxCellsInFullSight; }

  std::shared_ptr<const Arena> arena;
  World world;
  std::vector<SeatInfo> seats;  // Indexed by seat.
  Tick tick = 0;
  v1::Status status;
  Tick status_changed_tick = 0;

  std::string match_id;
  v1::Settings settings;
  v1::CaptureStyle capture_style = v1::CAPTURE_STYLE_LOOP;
  std::string lesson;
};

// The state hash of a client that holds everything.
uint32_t HashOf(const Board& board);

}  // namespace kakomi
