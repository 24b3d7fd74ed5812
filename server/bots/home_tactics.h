#pragma once

#include "kakomi/bots/mind.h"
#include "kakomi/bots/outlook.h"

namespace kakomi {

// Keeps or replaces the mind's route under the home rules. It is left done if every step is fatal.
void ReviewHomeRoute(Mind& mind, const Outlook& outlook);

// The next step that keeps the player on its own ground, or else alive, for longest. None if every
// step is fatal.
Direction SafestStep(const Situation& here, Random& random);

}  // namespace kakomi
