#include "kakomi/bots/brain.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "kakomi/bots/planning_brains.h"
#include "kakomi/bots/simple_brains.h"

namespace kakomi {
namespace {

struct NamedBrain {
  const char* name;
  std::unique_ptr<Brain> (*make)(uint64_t seed);
};

constexpr NamedBrain kNamedBrains[] = {
    {"random", MakeRandomBrain},
    {"easy", [](uint64_t seed) { return MakePlanningBrain(kEasy, seed); }},
    {"hard", [](uint64_t seed) { return MakePlanningBrain(kHard, seed); }},
    {"cautious", [](uint64_t seed) { return MakePlanningBrain(kCautious, seed); }},
    {"homebody", MakeHomebodyBrain},
    {"squares", MakeSquaresBrain},
};

}  // namespace

absl::StatusOr<std::unique_ptr<Brain>> MakeBrain(const std::string& name, uint64_t seed) {
  for (const NamedBrain& brain : kNamedBrains) {
    if (name == brain.name) return brain.make(seed);
  }
  const auto append_name = [](std::string* out, const NamedBrain& brain) { *out += brain.name; };
  return absl::NotFoundError(absl::StrCat("unknown bot \"", absl::CHexEscape(name),
                                          "\"; choose from ",
                                          absl::StrJoin(kNamedBrains, ", ", append_name)));
}

}  // namespace kakomi
