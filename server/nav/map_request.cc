#include "kakomi/nav/map_request.h"

#include <absl/strings/str_cat.h>

#include "kakomi/map/coordinate.h"
#include "kakomi/map/printable.h"

namespace kakomi {

absl::Status CheckMapRequest(const MapRequest& request) {
  if (request.map.empty()) return absl::InvalidArgumentError("the map's name is empty");
  if (!request.seed.empty() && !ParseMapPoint(request.seed)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--seed must be X,Y, such as 100,100, not ", Quoted(request.seed)));
  }
  if (request.spacing && ToCoordinate(*request.spacing).value_or(0) <= 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("--spacing must be from 0.000000001 to 1000000000, not ", *request.spacing));
  }
  return absl::OkStatus();
}

}  // namespace kakomi
