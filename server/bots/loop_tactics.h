#pragma once

#include "kakomi/bots/mind.h"
#include "kakomi/bots/outlook.h"

namespace kakomi {

// Keeps or replaces the mind's route under the loop rules. It is left done if no plan can be made.
void ReviewLoopRoute(Mind& mind, const Outlook& outlook);

}  // namespace kakomi
