#pragma once

#include <absl/strings/string_view.h>

#include <string>

namespace kakomi::client {

// Makes a stranger's text safe for a terminal. Bad UTF-8, control characters, and those that break
// lines or reorder text each become U+FFFD.
std::string Printable(absl::string_view text);
std::u32string PrintableCodePoints(absl::string_view text);

}  // namespace kakomi::client
