#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kakomi/sync/board.h"

namespace kakomi {

// The overviews of a windowed match. All but the receiver's rank is encoded once.
class OverviewEncoder {
 public:
  // False if the board's tick has no overview.
  bool Prepare(const Board& board);
  // Appends a framed ServerMessage.
  void AppendFor(SeatId seat, std::string& out);

 private:
  void Rank(const Board& board);

  std::vector<SeatId> ranking_;
  std::vector<uint32_t> ranks_;  // By seat.
  v1::Standing leader_;
  v1::Minimap minimap_;
  std::string shared_;  // Fields of an Overview.
  std::string own_;
};

}  // namespace kakomi
