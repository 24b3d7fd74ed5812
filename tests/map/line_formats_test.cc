#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "kakomi/map/moving_ai.h"
#include "tests/map/map_testing.h"
#include "tests/support/paths.h"

namespace kakomi::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string AsUtf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char letter : ascii) {
    bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return bytes;
}

void ExpectSameHoweverSaved(const std::string& clean, const std::string& sketch) {
  const auto replaced = [&](const char* from, const char* to) {
    return absl::StrReplaceAll(clean, {{from, to}});
  };
  for (const std::string& saved : {clean,
                                   replaced("\n", "\r\n"),
                                   replaced("\n", "\r"),
                                   replaced("\n", " \t\n"),
                                   replaced("\n", "\n\n"),
                                   replaced("\n", "\n  "),
                                   replaced(" ", "\t"),
                                   replaced(" ", "\u00a0"),
                                   replaced("\n", " // note\n"),
                                   replaced("\n", " # note\n"),
                                   replaced("\n", "\n# A note, v1.2.\n"),
                                   "#note\n; note\n" + clean,
                                   "# 1. Level\n" + clean,
                                   "\ufeff" + clean,
                                   clean + "\x1a",
                                   clean.substr(0, clean.size() - 1),
                                   AsUtf16(clean, false),
                                   AsUtf16(clean, true),
                                   "\xff\xfe" + AsUtf16(clean, false),
                                   "\xfe\xff" + AsUtf16(replaced("\n", "\r\n"), true)}) {
    EXPECT_EQ(Sketch(saved), sketch) << saved;
  }
}

TEST(WallMap, ReadsTheSameHoweverSaved) {
  ExpectSameHoweverSaved("0 -1.5 0 10 2e1 0 1\n0 1 2 3 4\n0 5 5 5 5 -nan -nan\n",
                         "-1.5,0 10,20|1,2 3,4|5,5 5,5");
  EXPECT_EQ(Sketch("#####\n# walls #\n#####\n0 1 2 3 4\n"), "1,2 3,4");
}

TEST(WallMap, ABrokenLineIsNamedWithItsCause) {
  const std::string start = "0 0 0 1 1\n\n";
  EXPECT_EQ(Sketch(start + "0 1 two 3 4"), "m:3: \"two\" is not a number");
  EXPECT_THAT(Sketch(start + "0 1 2 3"), StartsWith("m:3: a wall is 5 or 7 numbers"));
  EXPECT_THAT(Sketch(start + "0 1 2 3 4 5 6 7"), StartsWith("m:3: a wall is 5 or 7 numbers"));
  EXPECT_THAT(Sketch(start + "0 1,5 2 3 4"), HasSubstr("write decimals with a point"));
  EXPECT_THAT(Sketch(start + "0 1e10 2 3 4"), HasSubstr("limit"));
  EXPECT_THAT(Sketch(start + "4 1 2 3 4"), HasSubstr("starts with 0"));
}

TEST(WallMap, TooManyWallsAreRefused) {
  std::string text;
  for (size_t wall = 0; wall <= kMaxWalls; ++wall) text += "0 0 0 0 0\n";
  EXPECT_EQ(Sketch(text), "m:250001: the map is past the limit of 250000 walls");
}

TEST(MovingAiMap, ReadsEveryLetterHoweverSaved) {
  ExpectSameHoweverSaved("type octile\nheight 2\nwidth 4\nmap\n@OTW\n.GS@\n", "####|...#");
  EXPECT_EQ(Sketch("TYPE OCTILE\nWIDTH 2\nHEIGHT 1\nMAP\ntg"), "#.");
}

TEST(MovingAiMap, ABrokenLineIsNamedWithItsCause) {
  const std::string header = "type octile\nheight 2\nwidth 2\nmap\n";
  EXPECT_EQ(Sketch(header + "..\n...\n"), "m:6: this row has 3 cells, but the width is 2");
  EXPECT_EQ(Sketch(header + "..\n"), "m:5: the file ends after 1 of 2 rows");
  EXPECT_EQ(Sketch(header + "..\n..\n..\n"), "m:7: there are more rows than the height of 2");
  EXPECT_THAT(Sketch(header + ".x\n"), StartsWith("m:5: \"x\" in column 2"));
  EXPECT_THAT(Sketch(header + "#.\n..\n"), StartsWith("m:5: \"#\" in column 1"));
  EXPECT_EQ(Sketch("type octile\nheight 2\nmap\n"), "m:3: the header has no width");
  EXPECT_THAT(Sketch("height 9999999999\nwidth 9999999999\nmap\n"), HasSubstr("past the limit"));
}

TEST(MovingAiQueries, AreCheckedAgainstTheMap) {
  const auto read = [](const char* text) { return ReadMovingAiQueries({"q", text}, {8, 6}); };
  const PathQuery query = read("version 1\n0\tmy map\t8\t6\t1\t2\t3\t4\t2.5\n").value().at(0);
  EXPECT_EQ(query.from, (Point{1, 2}));
  EXPECT_EQ(query.to, (Point{3, 4}));
  EXPECT_EQ(query.length, 2.5);
  EXPECT_THAT(read("0 m 9 6 1 2 3 4 2").status().ToString(), HasSubstr("for a map of 9 x 6"));
  EXPECT_THAT(read("0 m 8 6 1 2 8 4 2").status().ToString(), HasSubstr("off the map"));
  EXPECT_THAT(read("\n0 m 8 6 1").status().ToString(), HasSubstr("q:2: a query is"));
}

TEST(TextGrid, ReadsTheSameHoweverSaved) {
  ExpectSameHoweverSaved("####\n#..#\n..##\n", "####|#..#|..##");
  EXPECT_EQ(Sketch("#\t.\t#\n. . #\n"), "#.#|..#");
}

TEST(TextGrid, ARowWithATypoIsNeverTakenForAComment) {
  for (const char* row : {"#x..#", "##o.#", "#P###", "#   #", "# P #", "#..x.", "1...#", "#abc#"}) {
    EXPECT_THAT(Sketch(absl::StrCat("#####\n", row, "\n#####\n")), StartsWith("m:2: ")) << row;
  }
  EXPECT_EQ(Sketch("###\n#.\n"), "m:2: this row has 2 cells, but the first has 3");
}

TEST(ReadMap, OtherFilesAreRefused) {
  EXPECT_EQ(Sketch(""), "m: the map is empty");
  EXPECT_THAT(Sketch("\nDear \x1b[0m"), StartsWith("m:2: \"Dear ?[0m\" does not start a wall map"));
}

TEST(ReadMap, AHugeFileIsRefusedUnread) {
  const TempDir folder;
  WriteFile(folder / "huge", "");
  std::filesystem::resize_file(folder / "huge", kMaxMapFileBytes + 1);
  EXPECT_THAT(OpenMap(folder / "huge").status().ToString(), HasSubstr("limit of 128 MiB"));
}

TEST(SourceText, Utf16KeepsCharactersBeyondAscii) {
  EXPECT_EQ(SourceText("m", "\xff\xfe\xc1\x58\x3d\xd8\x01\xde").text(), "壁😁");
}

}  // namespace
}  // namespace kakomi::testing
