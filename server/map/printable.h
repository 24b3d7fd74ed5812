#pragma once

#include <absl/strings/string_view.h>

#include <string>

namespace kakomi {

// Makes a stranger's text safe for a log or a terminal. Each byte of bad UTF-8, and each character
// that controls, breaks a line or reorders text, becomes `stand_in`.
std::string Printable(absl::string_view text, char32_t stand_in = '?');
std::u32string PrintableCodePoints(absl::string_view text, char32_t stand_in);

// Printable, cut to a length that suits a message, and in quotes.
std::string Quoted(absl::string_view text);

}  // namespace kakomi
