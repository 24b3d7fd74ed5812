#pragma once

#include "kakomi/rules/rule_set.h"

namespace wilt {

// The `loop` rules, but a player who goes two trail lengths without a capture loses all its land.
kakomi::RuleSet WiltRuleSet();

}  // namespace wilt
