#pragma once

#include <string>
#include <vector>

#include "kakomi/rules/ids.h"
#include "kakomi/v1/journal.pb.h"

namespace kakomi {

// What a stretch of journal yields that must outlive it.
struct Harvest {
  struct Chapter {
    v1::MatchSetup setup;
    std::string map_id;
    Tick first_tick = 0;
    Tick last_tick = 0;
    std::string block;
  };

  std::vector<Chapter> chapters;
  std::vector<v1::Outcome> outcomes;
};

}  // namespace kakomi
