#include "kakomi/map/read_map.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <filesystem>
#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/map/built_in_maps.h"
#include "kakomi/map/moving_ai.h"
#include "kakomi/map/text_grid.h"
#include "kakomi/map/tiled_map.h"
#include "kakomi/map/wall_map.h"

namespace kakomi {
namespace {

absl::StatusOr<MapData> ReadLineFormat(const SourceText& source) {
  bool seen_grid_row = false;
  for (LineReader lines(source); lines.Next();) {
    const absl::string_view line = lines.line();
    // A comment, a rule of hashes or a row of a grid: only a later line can tell which.
    if (line[0] == '#') {
      seen_grid_row |= line.find_first_not_of("#.") == absl::string_view::npos;
      continue;
    }
    const std::vector<absl::string_view> words = lines.Words(2);
    if (IsMovingAiHeader(words[0])) return ReadMovingAiMap(source);
    if (ParseCoordinate(words[0]) && (words.size() > 1 || !seen_grid_row)) {
      return ReadWallMap(source);
    }
    if (line[0] == '.' || seen_grid_row) break;
    if (absl::ascii_isdigit(line[0])) return ReadWallMap(source);
    return source.Error(lines.number(), Quoted(line),
                        " does not start a wall map, a Moving AI map, a grid of # and . or a "
                        "Tiled map");
  }
  return ReadTextGrid(source);
}

std::optional<std::pair<int64_t, int64_t>> ParseFieldSize(const std::string& map) {
  const std::pair<std::string, std::string> sides =
      absl::StrSplit(map, absl::MaxSplits(absl::ByAnyChar("xX"), 1));
  std::pair<int64_t, int64_t> size;
  if (!absl::SimpleAtoi(sides.first, &size.first)) return std::nullopt;
  if (!absl::SimpleAtoi(sides.second, &size.second)) return std::nullopt;
  return size;
}

absl::StatusOr<MapData> WithoutLayers(absl::StatusOr<MapData> map, const std::string& layer) {
  if (map.ok() && !layer.empty()) {
    map->warnings.emplace_back("--layer is ignored: only a Tiled map has layers");
  }
  return map;
}

}  // namespace

absl::StatusOr<MapData> ReadMap(const SourceText& source, const std::string& layer) {
  if (LineReader lines(source); lines.Next()) {
    if (lines.line()[0] == '<') return ReadTmx(source, layer);
    if (lines.line()[0] == '{') return ReadTmj(source, layer);
  }
  return WithoutLayers(ReadLineFormat(source), layer);
}

absl::StatusOr<MapData> OpenMap(const std::string& map, const std::string& layer) {
  const SourceText name(map, "");
  if (std::optional<BitGrid> walls = BuiltInMapWalls(map)) {
    return WithoutLayers(MapData{.grid = MapGrid{std::move(*walls)}}, layer);
  }
  if (const auto sides = ParseFieldSize(map)) {
    KAKOMI_RETURN_IF_ERROR(name.Locate(0, CheckGridSize(sides->first, sides->second)));
    const GridSize size{static_cast<int>(sides->first), static_cast<int>(sides->second)};
    return WithoutLayers(MapData{.grid = MapGrid{BitGrid(size)}}, layer);
  }
  if (std::error_code error; !std::filesystem::exists(map, error) && !error) {
    return name.Error(0, "no such file; a map is a file, a size such as 64x48, or one of ",
                      absl::StrJoin(BuiltInMapNames(), ", "));
  }
  const absl::StatusOr<SourceText> source = SourceText::Load(map);
  if (!source.ok()) return source.status();
  return ReadMap(*source, layer);
}

}  // namespace kakomi
