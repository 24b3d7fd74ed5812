#include "kakomi/load/ramp_report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "kakomi/load/svg_plot.h"

namespace kakomi::load {
namespace {

constexpr char kHead[] = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Kakomi capacity report</title>
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2330; --faint: #5d6675; --rule: #dde1e8;
  --first: #1769c4; --second: #b85c00; --third: #7d8696; --bad: #c0262d; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181f; --ink: #e6e9ef; --faint: #9aa3b2; --rule: #2e3542;
    --first: #62a8f5; --second: #f0a04b; --bad: #f47479; }
}
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif;
  background: var(--paper); color: var(--ink); }
h1 { margin-bottom: 0; }
.note { color: var(--faint); font-size: 14px; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
  gap: 1.5rem; margin: 2rem 0 1rem; }
text { fill: var(--faint); font-size: 12px; }
text.title { fill: var(--ink); font-size: 15px; font-weight: 600; }
.grid { stroke: var(--rule); }
.bound { stroke: var(--bad); stroke-dasharray: 5 4; }
.first { color: var(--first); } .second { color: var(--second); } .third { color: var(--third); }
polyline { fill: none; stroke: currentColor; stroke-width: 2; }
circle { fill: currentColor; stroke: currentColor; stroke-width: 1.5; }
circle.failed { fill: var(--paper); }
.steps { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; }
th:last-child, td:last-child { text-align: left; min-width: 16rem; }
tr.failed td:last-child { color: var(--bad); }
</style>
)";

std::string Headline(const RampSearch& search) {
  if (search.capacity() == 0) return "No capacity found";
  return absl::StrCat("Capacity: ", search.limit() == Limit::kServer ? "" : "at least ",
                      search.capacity(), " players");
}

std::string Plots(const std::vector<RampStep>& steps) {
  const auto series = [&](const char* name, const char* css_class, double RampStep::*field,
                          double scale = 1) {
    Plot::Series line{name, css_class};
    for (const RampStep& step : steps) {
      line.samples.push_back(
          {static_cast<double>(step.players), step.*field * scale, !step.passed()});
    }
    return line;
  };
  const double bound = steps.back().max_gap_ms;
  return absl::StrCat(
      "<div class=\"plots\">\n",
      DrawPlot({.title = "Time between two ticks (ms)",
                .x_label = "players",
                .series = {series("max", "third", &RampStep::gap_max_ms),
                           series("median", "second", &RampStep::gap_p50_ms),
                           series("p99", "first", &RampStep::gap_p99_ms)},
                .bound = bound,
                .ceiling = 2 * bound}),
      DrawPlot({.title = "From a turn to its diff, median (ms)",
                .x_label = "players",
                .series = {series("", "first", &RampStep::turn_lead_ms)}}),
      DrawPlot({.title = "The generator's busiest thread (% of a core)",
                .x_label = "players",
                .series = {series("", "first", &RampStep::generator_cpu, 100)}}),
      DrawPlot({.title = "How late the generator ran, p99 (ms)",
                .x_label = "players",
                .series = {series("", "first", &RampStep::generator_lag_p99_ms)}}),
      "</div>\n<p class=\"note\">A hollow point is a step that failed. A gap too long for its plot "
      "is drawn on the top edge.</p>\n");
}

std::string Table(const std::vector<RampStep>& steps) {
  std::string table =
      "<h2>Steps, in order</h2>\n<div class=\"steps\"><table>\n<tr><th>players<th>gap p50<th>gap "
      "p99<th>gap max<th>ticks missed<th>generator CPU<th>generator lag<th>result\n";
  for (const RampStep& step : steps) {
    absl::StrAppendFormat(
        &table, "<tr%s><td>%d<td>%.1f<td>%.1f<td>%.1f<td>%d<td>%.0f%%<td>%.1f<td>%s\n",
        step.passed() ? "" : " class=\"failed\"", step.players, step.gap_p50_ms, step.gap_p99_ms,
        step.gap_max_ms, step.ticks_missed, 100 * step.generator_cpu, step.generator_lag_p99_ms,
        EscapeMarkup(step.verdict));
  }
  return table + "</table></div>\n<p class=\"note\">Times are in milliseconds.</p>\n";
}

}  // namespace

std::string RampHtml(const RampSearch& search, const std::string& setup) {
  std::string html = absl::StrCat(kHead, "<h1>", Headline(search), "</h1>\n<p>",
                                  EscapeMarkup(search.Conclusion()), "</p>\n");
  if (search.limit() == Limit::kGenerator) {
    html +=
        "<p>To find the server's own limit, run the generator on a machine of its own, with more "
        "<code>--threads</code> or with <code>--brain squares</code>.</p>\n";
  }
  absl::StrAppend(&html, "<p class=\"note\">", EscapeMarkup(setup), "</p>\n");
  if (!search.steps().empty()) absl::StrAppend(&html, Plots(search.steps()), Table(search.steps()));
  return html + "</html>\n";
}

}  // namespace kakomi::load
