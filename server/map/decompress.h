#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>
#include <absl/strings/string_view.h>

namespace kakomi {

// Hands the output to `take` a small block at a time, and stops when that fails. So data that
// inflates too far is refused with no memory spent. `method` is "zlib", "gzip", "zstd" or empty.
absl::Status Decompress(absl::string_view method, absl::string_view bytes,
                        absl::FunctionRef<absl::Status(absl::string_view block)> take);

}  // namespace kakomi
