#pragma once

#include <absl/strings/string_view.h>

#include <cstddef>
#include <string>

namespace kakomi {

template <typename Unsigned>
void AppendLittleEndian(Unsigned value, std::string& out) {
  for (size_t i = 0; i < sizeof value; ++i) out.push_back(static_cast<char>(value >> (8 * i)));
}

// Requires enough bytes from `at` on.
template <typename Unsigned>
Unsigned LittleEndianAt(absl::string_view bytes, size_t at) {
  Unsigned value = 0;
  for (size_t i = 0; i < sizeof value; ++i) {
    value |= Unsigned{static_cast<unsigned char>(bytes[at + i])} << (8 * i);
  }
  return value;
}

}  // namespace kakomi
