#pragma once

#include <absl/strings/string_view.h>

#include <cstdint>
#include <optional>
#include <string>

namespace kakomi {

// A position or length in billionths of a map's unit. Decimals such as 0.1 are exact in it, so a
// tie in the file is a tie in the geometry.
using Coordinate = int64_t;

inline constexpr Coordinate kMapUnit = 1'000'000'000;
// Small enough that a cross product fits in 128 bits.
inline constexpr Coordinate kMaxCoordinate = 1'000'000'000 * kMapUnit;

struct MapPoint {
  Coordinate x = 0;
  Coordinate y = 0;

  friend constexpr bool operator==(MapPoint, MapPoint) = default;
  friend constexpr MapPoint operator-(MapPoint a, MapPoint b) { return {a.x - b.x, a.y - b.y}; }
};

struct Segment {
  MapPoint from;
  MapPoint to;

  friend constexpr bool operator==(Segment, Segment) = default;
};

// A rectangle that includes its border.
struct MapBounds {
  MapPoint low;
  MapPoint high;

  void Include(MapPoint point);
  bool Contains(MapPoint point) const;
};

// Reads "-12.5" or "1e3", rounded to nine decimal places. Nothing for other text or past the limit.
std::optional<Coordinate> ParseCoordinate(absl::string_view text);
// Reads "X,Y".
std::optional<MapPoint> ParseMapPoint(absl::string_view text);
// The decimal that a person would have typed to get `value`.
std::optional<Coordinate> ToCoordinate(double value);

constexpr double ToDouble(Coordinate value) { return static_cast<double>(value) / kMapUnit; }
std::string FormatCoordinate(Coordinate value);
std::string FormatMapPoint(MapPoint point);

}  // namespace kakomi
