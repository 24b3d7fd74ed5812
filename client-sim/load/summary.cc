#include "kakomi/load/summary.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace kakomi::load {
namespace {

using Json = nlohmann::ordered_json;

double Ratio(double part, uint64_t whole) {
  return whole == 0 ? 0 : part / static_cast<double>(whole);
}

double Hundredths(double value) { return std::round(value * 100) / 100; }

double BytesPerTick(const client::ClientStats& stats) {
  return Ratio(static_cast<double>(stats.bytes_in_play), stats.ticks_received);
}

Json GapJson(double p50, double p99, double max) {
  return {{"p50", Hundredths(p50)}, {"p99", Hundredths(p99)}, {"max", Hundredths(max)}};
}

const char* NameOf(Limit limit) {
  if (limit == Limit::kNone) return "none";
  return limit == Limit::kServer ? "server" : "generator";
}

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string RunTable(const Counts& counts, const Timings& timings) {
  const client::ClientStats& stats = counts.stats;
  std::string table;
  const auto row = [&](const char* name, const absl::AlphaNum& value,
                       const std::string& note = "") {
    absl::StrAppendFormat(&table, "%-24s%10s%s%s\n", name, value.Piece(), note.empty() ? "" : "  ",
                          note);
  };
  const auto tenths = [](double value) { return absl::StrFormat("%.1f", value); };
  row("players joined", counts.joined,
      counts.failed > 0 ? absl::StrCat(counts.failed, " could not") : "");
  row("players lost", counts.lost);
  row("resumes", stats.resumes);
  if (stats.redirects > 0) row("redirects", stats.redirects);
  row("desyncs", stats.desyncs);
  row("ticks received", stats.ticks_received);
  row("ticks missed", stats.ticks_missed);
  row("ticks taken back", stats.ticks_taken_back);
  row("captures", stats.captures, absl::StrCat(counts.without_capture, " of the players had none"));
  row("turns sent", stats.turns_sent,
      absl::StrFormat("%.2f%% on time",
                      100 * Ratio(static_cast<double>(stats.turns_on_time), stats.turns_sent)));
  row("turn lead, median", tenths(timings.turn_lead.QuantileMs(0.5)), "ms");
  row("tick gap, median", tenths(timings.tick_gap.QuantileMs(0.5)),
      absl::StrFormat("ms; p99 %.1f, max %.1f", timings.tick_gap.QuantileMs(0.99),
                      timings.tick_gap.MaxMs()));
  row("bytes a player and tick", tenths(BytesPerTick(stats)));
  row("generator's CPU", absl::StrFormat("%.0f%%", 100 * timings.busiest_thread()),
      absl::StrFormat("of its busiest thread; p99 lag %.1f ms",
                      timings.generator_lag.QuantileMs(0.99)));
  return table;
}

std::string RunJson(const Counts& counts, const Timings& timings) {
  const client::ClientStats& stats = counts.stats;
  const Histogram& gap = timings.tick_gap;
  return Dump({{"players_joined", counts.joined},
               {"players_failed", counts.failed},
               {"players_lost", counts.lost},
               {"players_without_capture", counts.without_capture},
               {"ticks_received", stats.ticks_received},
               {"desyncs", stats.desyncs},
               {"resumes", stats.resumes},
               {"redirects", stats.redirects},
               {"ticks_missed", stats.ticks_missed},
               {"ticks_taken_back", stats.ticks_taken_back},
               {"captures", stats.captures},
               {"turns_sent", stats.turns_sent},
               {"turns_on_time", stats.turns_on_time},
               {"turn_lead_ms", Hundredths(timings.turn_lead.QuantileMs(0.5))},
               {"bytes_per_player_tick", Hundredths(BytesPerTick(stats))},
               {"tick_gap_ms", GapJson(gap.QuantileMs(0.5), gap.QuantileMs(0.99), gap.MaxMs())},
               {"seconds", Hundredths(timings.wall_seconds)},
               {"generator",
                {{"cpu_seconds", Hundredths(timings.cpu_seconds)},
                 {"busiest_thread", Hundredths(timings.busiest_thread())},
                 {"lag_p99_ms", Hundredths(timings.generator_lag.QuantileMs(0.99))}}},
               {"problems", counts.problems}});
}

std::string RampHeading() { return "players   gap p50   gap p99   gap max  generator  result\n"; }

std::string RampRow(const RampStep& step) {
  return absl::StrFormat("%7d %6.1f ms %6.1f ms %6.1f ms %5.0f%% CPU  %s\n", step.players,
                         step.gap_p50_ms, step.gap_p99_ms, step.gap_max_ms,
                         100 * step.generator_cpu, step.verdict);
}

std::string RampJson(const RampSearch& search, const Counts& counts, const std::string& report) {
  Json steps = Json::array();
  for (const RampStep& step : search.steps()) {
    steps.push_back({{"players", step.players},
                     {"passed", step.passed()},
                     {"limited_by", NameOf(step.limit)},
                     {"verdict", step.verdict},
                     {"tick_gap_ms", GapJson(step.gap_p50_ms, step.gap_p99_ms, step.gap_max_ms)},
                     {"ticks_missed", step.ticks_missed},
                     {"turn_lead_ms", Hundredths(step.turn_lead_ms)},
                     {"generator",
                      {{"busiest_thread", Hundredths(step.generator_cpu)},
                       {"lag_p99_ms", Hundredths(step.generator_lag_p99_ms)}}}});
  }
  return Dump({{"capacity", search.capacity()},
               {"limited_by", NameOf(search.limit())},
               {"conclusion", search.Conclusion()},
               {"max_gap_ms", search.steps().empty() ? 0 : search.steps().back().max_gap_ms},
               {"desyncs", counts.stats.desyncs},
               {"report", report},
               {"steps", steps}});
}

}  // namespace kakomi::load
