#include <gtest/gtest.h>

#include "kakomi/map/coordinate.h"
#include "kakomi/map/wall_geometry.h"

namespace kakomi {
namespace {

std::string Reformatted(const char* text) {
  const std::optional<Coordinate> value = ParseCoordinate(text);
  return value ? FormatCoordinate(*value) : "refused";
}

TEST(Coordinate, DecimalsAreExact) {
  EXPECT_EQ(ParseCoordinate("0.1"), kMapUnit / 10);
  EXPECT_EQ(ToCoordinate(0.3), 3 * kMapUnit / 10);
  EXPECT_EQ(Reformatted("-0.50"), "-0.5");
  EXPECT_EQ(Reformatted("+.25"), "0.25");
  EXPECT_EQ(Reformatted("7."), "7");
  EXPECT_EQ(Reformatted("1.5E+02"), "150");
  EXPECT_EQ(Reformatted("6.1e-17"), "0");
  EXPECT_EQ(Reformatted("0.29999999999999999"), "0.3");
  EXPECT_EQ(Reformatted("-1000000000"), "-1000000000");
}

TEST(Coordinate, OtherTextIsRefused) {
  for (const char* text : {"", "-", ".", "1,5", "1e", "1.2.3", "--1", "nan", "inf", "0x10", "1e400",
                           "1000000000.1", "99999999999999999999999"}) {
    EXPECT_EQ(Reformatted(text), "refused") << text;
  }
}

TEST(WallGeometry, ATieIsWithinReachAtEveryScale) {
  // The point (1, 7) is exactly 5 from the wall from (0, 0) to (8, 6).
  for (const Coordinate unit : {Coordinate{1}, kMapUnit / 10, kMaxCoordinate / 8 - 7}) {
    const Segment wall{{0, 0}, {8 * unit, 6 * unit}};
    EXPECT_TRUE(IsWithin({unit, 7 * unit}, {10 * unit, 2}, wall)) << unit;
    EXPECT_FALSE(IsWithin({unit, 7 * unit}, {10 * unit - 1, 2}, wall)) << unit;
    EXPECT_TRUE(IsWithin({-3 * unit, -4 * unit}, {5 * unit, 1}, wall)) << unit;
    EXPECT_FALSE(IsWithin({-3 * unit, -4 * unit - 1}, {5 * unit, 1}, wall)) << unit;
  }
}

TEST(WallGeometry, AWallWithNoLengthIsAPoint) {
  EXPECT_TRUE(IsWithin({4, 5}, {5, 1}, {{1, 1}, {1, 1}}));
  EXPECT_FALSE(IsWithin({4, 6}, {5, 1}, {{1, 1}, {1, 1}}));
}

TEST(WallGeometry, TouchingIsNotCrossing) {
  EXPECT_TRUE(Cross({{0, 0}, {4, 4}}, {{0, 4}, {4, 0}}));
  EXPECT_FALSE(Cross({{0, 0}, {4, 4}}, {{0, 4}, {2, 2}}));
  EXPECT_FALSE(Cross({{0, 0}, {4, 4}}, {{1, 1}, {6, 6}}));
}

}  // namespace
}  // namespace kakomi
