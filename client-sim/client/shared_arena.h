#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "kakomi/grid/arena.h"
#include "kakomi/v1/state.pb.h"

namespace kakomi::client {

// Decodes a map, unless another client of this process, on any thread, holds the same one.
absl::StatusOr<std::shared_ptr<const Arena>> SharedArena(const v1::Map& map);

}  // namespace kakomi::client
