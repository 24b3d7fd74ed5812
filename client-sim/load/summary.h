#pragma once

#include <string>

#include "kakomi/load/ramp.h"
#include "kakomi/load/tally.h"

// What `load` prints at the end, for people and as JSON.
namespace kakomi::load {

std::string RunTable(const Counts& counts, const Timings& timings);
std::string RunJson(const Counts& counts, const Timings& timings);

std::string RampHeading();
std::string RampRow(const RampStep& step);
std::string RampJson(const RampSearch& search, const Counts& counts, const std::string& report);

}  // namespace kakomi::load
