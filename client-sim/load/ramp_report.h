#pragma once

#include <string>

#include "kakomi/load/ramp.h"

namespace kakomi::load {

// One page that needs no other file. `setup` is a sentence on how the ramp was run.
std::string RampHtml(const RampSearch& search, const std::string& setup);

}  // namespace kakomi::load
