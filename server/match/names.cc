#include "kakomi/match/names.h"

#include <absl/strings/str_cat.h>
#include <boost/locale/utf.hpp>

#include "kakomi/grid/check.h"

namespace kakomi {
namespace {

namespace utf = boost::locale::utf;

utf::code_point TakeCharacter(const char*& at, const char* end) {
  return utf::utf_traits<char>::decode(at, end);
}

bool IsBroken(utf::code_point c) { return c == utf::illegal || c == utf::incomplete; }

bool IsControl(utf::code_point c) {
  const bool separator_or_bidi = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || separator_or_bidi;
}

}  // namespace

absl::Status CheckText(const char* what, absl::string_view text, int max_characters) {
  int characters = 0;
  for (const char* at = text.begin(); at != text.end();) {
    const utf::code_point character = TakeCharacter(at, text.end());
    if (IsBroken(character))
      return absl::InvalidArgumentError(absl::StrCat(what, " is not UTF-8."));
    if (IsControl(character)) {
      return absl::InvalidArgumentError(absl::StrCat(what, " has a control character."));
    }
    if (++characters > max_characters) {
      return absl::InvalidArgumentError(
          absl::StrCat(what, " is longer than ", max_characters, " characters."));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> CleanName(absl::string_view name) {
  while (!name.empty() && name.front() == ' ') name.remove_prefix(1);
  while (!name.empty() && name.back() == ' ') name.remove_suffix(1);
  if (name.empty()) return absl::InvalidArgumentError("The name is empty.");
  KAKOMI_RETURN_IF_ERROR(CheckText("The name", name, kMaxNameCharacters));
  return std::string(name);
}

}  // namespace kakomi
