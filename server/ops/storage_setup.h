#pragma once

#include <memory>

#include "kakomi/ops/config.h"
#include "kakomi/store/storage.h"

namespace kakomi {

// Null for a server that stores nothing.
absl::StatusOr<std::unique_ptr<Storage>> OpenStorage(const Config& config, const Catalog& catalog);

}  // namespace kakomi
