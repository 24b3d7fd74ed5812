#pragma once

#include <absl/strings/string_view.h>

#include <optional>
#include <string>
#include <vector>

namespace kakomi::load {

// A line plot for a page that styles the classes "grid", "bound" and those of the series.
struct Plot {
  struct Sample {
    double x = 0;
    double y = 0;
    bool failed = false;  // Drawn hollow, and left off the line.
  };
  struct Series {
    std::string name;
    std::string css_class;
    std::vector<Sample> samples;
  };

  std::string title;
  std::string x_label;
  std::vector<Series> series;
  std::optional<double> bound;  // A dashed line across.
  // Higher samples are drawn at the top edge, so that one stall does not flatten the rest.
  std::optional<double> ceiling;
};

std::string DrawPlot(const Plot& plot);

std::string EscapeMarkup(absl::string_view text);

}  // namespace kakomi::load
