#pragma once

#include <absl/strings/string_view.h>

#include <optional>
#include <string>
#include <vector>

#include "kakomi/grid/bit_grid.h"

namespace kakomi {

// From the smallest map to the largest.
std::vector<std::string> BuiltInMapNames();

// Nothing if no built-in map has that name.
std::optional<BitGrid> BuiltInMapWalls(absl::string_view name);

// The smallest built-in map with room for `seats` players, or else a field "WxH" that has room.
std::string DefaultMapFor(int seats);

}  // namespace kakomi
