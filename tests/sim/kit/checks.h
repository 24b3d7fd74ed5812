#pragma once

#include <absl/status/status.h>

#include "kakomi/sync/board.h"
#include "kakomi/sync/mirror.h"

// Comparisons that go cell by cell and player by player, and trust no hash. An error says what
// differs first.
namespace kakomi::testing {

// All that the mirror holds is as on the board, and it lacks nobody who is in the chunks that it
// holds.
absl::Status CheckMirror(const Mirror& mirror, const Board& board);

// The mirror holds every cell within kSightRadius of `centre`.
absl::Status CheckSight(const Mirror& mirror, Point centre);

// Scores equal cell counts, no wall or empty seat owns a cell, and trails and marks agree.
absl::Status CheckBoard(const Board& board);

}  // namespace kakomi::testing
