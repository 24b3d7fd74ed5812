#include "kakomi/map/printable.h"

#include <absl/strings/str_cat.h>
#include <boost/locale/utf.hpp>

#include <iterator>

namespace kakomi {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

bool IsPrintable(char32_t code) {
  const auto within = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  return code >= 0x20 && code <= 0x10ffff && !within(0x7f, 0x9f) && code != 0x61c &&
         !within(0x200e, 0x200f) && !within(0x2028, 0x202e) && !within(0x2066, 0x2069);
}

}  // namespace

std::u32string PrintableCodePoints(absl::string_view text, char32_t stand_in) {
  std::u32string codes;
  for (const char* at = text.begin(); at != text.end();) {
    const char* const start = at;
    const char32_t code = Utf8::decode(at, text.end());
    // The decoder may have run on into the next character.
    if (code > 0x10ffff) at = start + 1;
    codes += IsPrintable(code) ? code : stand_in;
  }
  return codes;
}

std::string Printable(absl::string_view text, char32_t stand_in) {
  std::string printable;
  for (const char32_t code : PrintableCodePoints(text, stand_in)) {
    Utf8::encode(code, std::back_inserter(printable));
  }
  return printable;
}

std::string Quoted(absl::string_view text) {
  constexpr size_t kLongest = 60;
  return absl::StrCat("\"", Printable(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace kakomi
