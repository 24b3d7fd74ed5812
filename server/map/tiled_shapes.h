#pragma once

#include <vector>

#include "kakomi/map/coordinate.h"
#include "kakomi/map/tiled_document.h"

namespace kakomi {

// `shift` is that of the object's layer and of the groups around it.

// The object's outline as walls. Points, text and the seed have none.
std::vector<Segment> OutlineOf(const TiledObject& object, MapPoint shift);

MapPoint CentreOf(const TiledObject& object, MapPoint shift);

}  // namespace kakomi
