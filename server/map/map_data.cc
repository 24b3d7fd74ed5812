#include "kakomi/map/map_data.h"

#include <absl/strings/str_format.h>

namespace kakomi {

absl::Status CheckGridSize(int64_t width, int64_t height) {
  if (IsValidGridSize(width, height)) return absl::OkStatus();
  if (width <= 0 || height <= 0) {
    return absl::InvalidArgumentError(absl::StrFormat("a grid of %d x %d is empty", width, height));
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("a grid of %d x %d is past the limit of %d cells (4096 x 4096) and %d a side",
                      width, height, kMaxGridCells, kMaxGridSide));
}

}  // namespace kakomi
