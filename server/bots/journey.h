#pragma once

#include "kakomi/bots/mind.h"
#include "kakomi/bots/outlook.h"

namespace kakomi {

// Keeps the mind on its journey, or starts one along the graph to ground that looks better. Returns
// false, with the route as it was, if it finds nowhere to go.
bool Travel(Mind& mind, const Outlook& outlook);

// Whether a traveller should now see if the ground where it is will do.
bool IsTimeToLookRound(const Mind& mind);

}  // namespace kakomi
