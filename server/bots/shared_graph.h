#pragma once

#include <memory>

#include "kakomi/grid/arena.h"
#include "kakomi/nav/nav_graph.h"

namespace kakomi {

// The one graph of `arena`, built on first use. It is valid for as long as the arena lives.
const NavGraph& SharedGraphOf(const std::shared_ptr<const Arena>& arena);

}  // namespace kakomi
