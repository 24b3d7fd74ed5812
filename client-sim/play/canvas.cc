#include "kakomi/play/canvas.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <cwchar>

#include "kakomi/client/printable.h"

namespace kakomi::play {
namespace {

// What the locale does not know takes one column, for the terminal's stand-in.
int ColumnsOf(char32_t code) {
  const int columns = wcwidth(static_cast<wchar_t>(code));
  return columns < 0 ? 1 : columns;
}

}  // namespace

void Canvas::Put(Point point, Glyph glyph) {
  if (!size_.Contains(point)) return;
  const Cell cell = size_.CellAt(point);
  // Half of a wide character cannot stay.
  if (glyph.code != 0 && glyphs_[cell].code == 0 && point.x > 0) glyphs_[cell - 1].code = U' ';
  if (point.x + 1 < size_.width && glyphs_[cell + 1].code == 0) glyphs_[cell + 1].code = U' ';
  glyphs_[cell] = glyph;
}

void Canvas::Fill(Rect rect, Rgb paper) {
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    for (int x = rect.x; x < rect.x + rect.width; ++x) Put({x, y}, {U' ', {kWhite, paper}});
  }
}

int Canvas::Write(Point point, absl::string_view text, Style style, int max_width) {
  if (max_width <= 0) return 0;
  const bool cut = WidthOf(text) > max_width;
  int used = 0;
  for (const char32_t code : client::PrintableCodePoints(text)) {
    // Combining marks are left out: a pile of them can spill into other rows.
    const int columns = ColumnsOf(code);
    if (used + columns > max_width - cut) break;
    const Point left{point.x + used, point.y};
    const Point right{left.x + columns - 1, point.y};
    if (columns > 0 && size_.Contains(left) && size_.Contains(right)) {
      Put(left, {code, style});
      if (columns == 2) Put(right, {0, style});
    }
    used += columns;
  }
  if (cut) Put({point.x + used++, point.y}, {U'…', style});
  return used;
}

int WidthOf(absl::string_view text) {
  int width = 0;
  for (const char32_t code : client::PrintableCodePoints(text)) width += ColumnsOf(code);
  return width;
}

std::vector<std::string> Wrap(absl::string_view text, int width) {
  if (WidthOf(text) <= width) return {std::string(text)};
  std::vector<std::string> lines;
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (lines.empty() || WidthOf(lines.back()) + 1 + WidthOf(word) > width) {
      lines.emplace_back(word);
    } else {
      absl::StrAppend(&lines.back(), " ", word);
    }
  }
  return lines;
}

}  // namespace kakomi::play
