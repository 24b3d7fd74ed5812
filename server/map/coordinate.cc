#include "kakomi/map/coordinate.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace kakomi {
namespace {

constexpr int kDecimalPlaces = 9;

absl::string_view TakeDigits(absl::string_view& text) {
  const absl::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

void MapBounds::Include(MapPoint point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

bool MapBounds::Contains(MapPoint point) const {
  return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
}

std::optional<Coordinate> ParseCoordinate(absl::string_view text) {
  // Word processors turn a hyphen into U+2212, the minus sign.
  const bool negative = absl::ConsumePrefix(&text, "-") || absl::ConsumePrefix(&text, "\u2212");
  if (!negative) absl::ConsumePrefix(&text, "+");
  std::string digits(TakeDigits(text));
  auto kept = static_cast<int64_t>(digits.size()) + kDecimalPlaces;
  if (absl::ConsumePrefix(&text, ".")) absl::StrAppend(&digits, TakeDigits(text));
  if (digits.empty()) return std::nullopt;
  if (!text.empty()) {
    int exponent = 0;
    if (absl::ascii_tolower(text[0]) != 'e' || !absl::SimpleAtoi(text.substr(1), &exponent) ||
        exponent > 400) {
      return std::nullopt;
    }
    kept += exponent;
  }

  const auto digit = [&](int64_t index) {
    return index >= 0 && index < std::ssize(digits) ? digits[index] - '0' : 0;
  };
  Coordinate value = 0;
  for (int64_t index = 0; index < kept; ++index) {
    if (value > kMaxCoordinate / 10) return std::nullopt;
    value = value * 10 + digit(index);
  }
  if (digit(kept) >= 5) ++value;
  if (value > kMaxCoordinate) return std::nullopt;
  return negative ? -value : value;
}

std::optional<MapPoint> ParseMapPoint(absl::string_view text) {
  const size_t comma = text.find(',');
  if (comma == absl::string_view::npos) return std::nullopt;
  const auto x = ParseCoordinate(absl::StripAsciiWhitespace(text.substr(0, comma)));
  const auto y = ParseCoordinate(absl::StripAsciiWhitespace(text.substr(comma + 1)));
  if (!x || !y) return std::nullopt;
  return MapPoint{*x, *y};
}

std::optional<Coordinate> ToCoordinate(double value) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
  return ParseCoordinate({text.data(), static_cast<size_t>(end - text.data())});
}

std::string FormatCoordinate(Coordinate value) {
  const Coordinate size = std::abs(value);
  std::string text = absl::StrCat(value < 0 ? "-" : "", size / kMapUnit);
  if (size % kMapUnit != 0) {
    absl::StrAppendFormat(&text, ".%09d", size % kMapUnit);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

std::string FormatMapPoint(MapPoint point) {
  return absl::StrCat(FormatCoordinate(point.x), ",", FormatCoordinate(point.y));
}

}  // namespace kakomi
