#pragma once

namespace kakomi {

// All of kakomi-sim. Returns its exit code.
int RunSim(int argc, const char* const* argv);

}  // namespace kakomi
