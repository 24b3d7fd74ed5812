#include "wilt_rules.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <memory>
#include <string>
#include <vector>

#include "kakomi/rules/loop_rules.h"

namespace wilt {
namespace {

using kakomi::World;

class WiltRules final : public kakomi::Rules {
 public:
  explicit WiltRules(const kakomi::RuleOptions& options)
      : loop_(kakomi::LoopRuleSet().create(options)), wilt_ticks_(2 * options.trail_length) {}

  void Spawn(World& world, kakomi::SeatId seat) override { loop_->Spawn(world, seat); }

  void Advance(World& world) override {
    loop_->Advance(world);
    dry_ticks_.resize(world.seats() + 1);
    for (const kakomi::Player& player : world.players()) {
      dry_ticks_[player.seat] = player.score > 0 ? dry_ticks_[player.seat] + 1 : 0;
    }
    for (const kakomi::Paint& paint : world.events().paints) {
      if (paint.loop_length > 0) dry_ticks_[paint.owner] = 0;
    }
    for (const kakomi::Player& player : world.players()) {
      if (dry_ticks_[player.seat] == wilt_ticks_) world.Release(player.seat);
    }
  }

  std::string SaveState() const override { return absl::StrJoin(dry_ticks_, " "); }

  absl::Status RestoreState(const World& /*world*/, const std::string& state) override {
    dry_ticks_.clear();
    for (const absl::string_view word : absl::StrSplit(state, ' ', absl::SkipEmpty())) {
      if (!absl::SimpleAtoi(word, &dry_ticks_.emplace_back())) {
        return absl::DataLossError("the wilt rules' state is not a list of numbers");
      }
    }
    return absl::OkStatus();
  }

 private:
  std::unique_ptr<kakomi::Rules> loop_;
  int wilt_ticks_;
  std::vector<int> dry_ticks_;  // For each seat, the ticks since its last capture.
};

}  // namespace

kakomi::RuleSet WiltRuleSet() {
  return {.name = "wilt",
          .version = 1,
          .lesson = "Cross your own trail to win land, and keep at it, or your land wilts.",
          .style = kakomi::CaptureStyle::kLoop,
          .create = [](const kakomi::RuleOptions& options) {
            return std::make_unique<WiltRules>(options);
          }};
}

}  // namespace wilt
