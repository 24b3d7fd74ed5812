#pragma once

#include <absl/strings/string_view.h>

#include <string>
#include <vector>

#include "kakomi/grid/cell.h"
#include "kakomi/play/palette.h"

namespace kakomi::play {

// Where ink and paper are the same, the character shows only on a terminal that is short of
// colours.
struct Style {
  Rgb ink = kWhite;
  Rgb paper = kBlack;
  bool bold = false;
};

struct Glyph {
  char32_t code = U' ';  // 0 in the right half of a wide character.
  Style style;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// A screenful of characters. All text gets onto the screen through Write, which lets nothing
// unprintable by. Whatever falls off the edge is dropped.
class Canvas {
 public:
  explicit Canvas(GridSize size) : size_(size), glyphs_(size.cells()) {}

  GridSize size() const { return size_; }
  const Glyph& At(Point point) const { return glyphs_[size_.CellAt(point)]; }

  // For characters of our own that are one column wide.
  void Put(Point point, Glyph glyph);
  void Fill(Rect rect, Rgb paper);
  // Text longer than `max_width` columns ends in an ellipsis. Returns the columns that it took.
  int Write(Point point, absl::string_view text, Style style, int max_width = 1000);

 private:
  GridSize size_;
  std::vector<Glyph> glyphs_;
};

// In columns.
int WidthOf(absl::string_view text);

// Breaks text into lines at spaces.
std::vector<std::string> Wrap(absl::string_view text, int width);

}  // namespace kakomi::play
