#include "kakomi/load/svg_plot.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

namespace kakomi::load {
namespace {

// The plotting area within a picture of 480 x 300.
constexpr double kLeft = 48;
constexpr double kRight = 456;
constexpr double kTop = 56;
constexpr double kBottom = 256;

// From 0 to a round number, in three to six round steps.
struct Axis {
  explicit Axis(double most) {
    most = std::max(most, 1.0);
    const double power = std::pow(10, std::floor(std::log10(most / 6)));
    for (const double factor : {10, 5, 2, 1}) {
      if (most / (power * factor) <= 6) step = power * factor;
    }
    steps = static_cast<int>(std::ceil(most / step));
  }

  double end() const { return step * steps; }

  double step = 1;
  int steps = 1;
};

class Canvas {
 public:
  Canvas(Axis x, Axis y) : x_(x), y_(y) {}

  void DrawAxes(const std::string& x_label) {
    for (int i = 0; i <= y_.steps; ++i) {
      DrawLevel(i * y_.step, "grid");
      Label(kLeft - 8, Y(i * y_.step) + 4, "end", absl::StrCat(i * y_.step));
    }
    for (int i = 0; i <= x_.steps; ++i) {
      Label(X(i * x_.step), kBottom + 18, "middle", absl::StrCat(i * x_.step));
    }
    Label((kLeft + kRight) / 2, kBottom + 38, "middle", x_label);
  }

  void DrawLevel(double y, const char* css_class) {
    absl::StrAppendFormat(&svg_, "<path class=\"%s\" d=\"M%g %.1fH%g\"/>\n", css_class, kLeft, Y(y),
                          kRight);
  }

  void DrawSeries(Plot::Series series, double legend_x) {
    std::stable_sort(series.samples.begin(), series.samples.end(),
                     [](const auto& a, const auto& b) { return a.x < b.x; });
    absl::StrAppend(&svg_, "<g class=\"", series.css_class, "\"><polyline points=\"");
    for (const Plot::Sample& sample : series.samples) {
      if (!sample.failed) absl::StrAppendFormat(&svg_, "%.1f,%.1f ", X(sample.x), Y(sample.y));
    }
    svg_ += "\"/>\n";
    for (const Plot::Sample& sample : series.samples) {
      absl::StrAppendFormat(
          &svg_, "<circle%s cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>%g: %.1f</title></circle>\n",
          sample.failed ? " class=\"failed\"" : "", X(sample.x), Y(sample.y), sample.x, sample.y);
    }
    if (!series.name.empty()) {
      absl::StrAppendFormat(&svg_, R"(<circle cx="%g" cy="36" r="3.5"/>)", legend_x + 4);
    }
    svg_ += "</g>\n";
    Label(legend_x + 14, 40, "start", series.name);
  }

  void Label(double x, double y, const char* anchor, const std::string& text) {
    absl::StrAppendFormat(&svg_, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y,
                          anchor, EscapeMarkup(text));
  }

  double X(double x) const { return kLeft + (kRight - kLeft) * x / x_.end(); }
  double Y(double y) const { return kBottom - (kBottom - kTop) * std::min(y / y_.end(), 1.0); }
  const std::string& svg() const { return svg_; }

 private:
  Axis x_;
  Axis y_;
  std::string svg_;
};

}  // namespace

std::string DrawPlot(const Plot& plot) {
  double most_x = 0;
  double most_y = plot.bound.value_or(0);
  for (const Plot::Series& series : plot.series) {
    for (const Plot::Sample& sample : series.samples) {
      most_x = std::max(most_x, sample.x);
      most_y = std::max(most_y, std::min(sample.y, plot.ceiling.value_or(sample.y)));
    }
  }
  Canvas canvas{Axis(most_x), Axis(most_y)};
  canvas.DrawAxes(plot.x_label);
  if (plot.bound) {
    canvas.DrawLevel(*plot.bound, "bound");
    canvas.Label(kRight, 40, "end", absl::StrFormat("- - - bound: %g", *plot.bound));
  }
  for (size_t i = 0; i < plot.series.size(); ++i) {
    canvas.DrawSeries(plot.series[i], kLeft + 76 * static_cast<double>(i));
  }
  const std::string title = EscapeMarkup(plot.title);
  return absl::StrCat(R"(<svg viewBox="0 0 480 300" role="img" aria-label=")", title,
                      R"("><text class="title" x="48" y="18">)", title, "</text>\n", canvas.svg(),
                      "</svg>\n");
}

std::string EscapeMarkup(absl::string_view text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace kakomi::load
