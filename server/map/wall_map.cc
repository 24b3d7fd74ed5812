#include "kakomi/map/wall_map.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <array>

namespace kakomi {
namespace {

constexpr size_t kWordsWithoutNormal = 5;
constexpr size_t kWordsWithNormal = 7;

absl::Status NotACoordinate(absl::string_view word) {
  double value = 0;
  const char* cause = " is not a number";
  if (absl::SimpleAtod(word, &value)) {
    cause = " is not within the limit of -1000000000 to 1000000000";
  } else if (absl::StrContains(word, ',')) {
    cause = " is not a number: put blanks between numbers, and write decimals with a point";
  }
  return absl::InvalidArgumentError(absl::StrCat(Quoted(word), cause));
}

absl::StatusOr<Segment> ParseWall(const std::vector<absl::string_view>& words) {
  std::array<Coordinate, kWordsWithoutNormal> numbers{};
  for (size_t index = 0; index < words.size(); ++index) {
    if (index < numbers.size()) {
      const std::optional<Coordinate> number = ParseCoordinate(words[index]);
      if (!number) return NotACoordinate(words[index]);
      numbers[index] = *number;
    } else if (double normal = 0; !absl::SimpleAtod(words[index], &normal)) {
      // Editors write "nan" for the normal of a wall with no length, so any double will do.
      return NotACoordinate(words[index]);
    }
  }
  if (words.size() != kWordsWithoutNormal && words.size() != kWordsWithNormal) {
    return absl::InvalidArgumentError(
        absl::StrCat("a wall is 5 or 7 numbers, \"0 x1 y1 x2 y2 [nx ny]\", but this line has ",
                     words.size() > kWordsWithNormal ? "more" : absl::StrCat(words.size())));
  }
  if (numbers[0] != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a wall's line starts with 0, not ", Quoted(words[0])));
  }
  return Segment{{numbers[1], numbers[2]}, {numbers[3], numbers[4]}};
}

}  // namespace

absl::StatusOr<MapData> ReadWallMap(const SourceText& source) {
  MapData map;
  for (LineReader lines(source); lines.Next();) {
    const std::vector<absl::string_view> words = lines.Words(kWordsWithNormal + 1);
    if (words.empty()) continue;
    const absl::StatusOr<Segment> wall = ParseWall(words);
    if (!wall.ok()) return source.Locate(lines.number(), wall.status());
    if (map.walls.size() == kMaxWalls) {
      return source.Error(lines.number(), "the map is past the limit of ", kMaxWalls, " walls");
    }
    map.walls.push_back(*wall);
  }
  if (map.walls.empty()) return source.Error(0, "the map has no walls");
  return map;
}

}  // namespace kakomi
