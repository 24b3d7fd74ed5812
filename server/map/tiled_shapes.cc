#include "kakomi/map/tiled_shapes.h"

#include <cmath>
#include <numbers>

namespace kakomi {
namespace {

constexpr int kEllipseSides = 32;

// Quarter turns are exact.
MapPoint TurnedClockwise(MapPoint point, Coordinate degrees) {
  constexpr Coordinate kQuarter = 90 * kMapUnit;
  if (degrees % kQuarter == 0) {
    for (int64_t turns = (degrees / kQuarter) & 3; turns > 0; --turns) point = {-point.y, point.x};
    return point;
  }
  const double angle = ToDouble(degrees) * std::numbers::pi / 180;
  const auto x = static_cast<double>(point.x);
  const auto y = static_cast<double>(point.y);
  return {std::llround(x * std::cos(angle) - y * std::sin(angle)),
          std::llround(x * std::sin(angle) + y * std::cos(angle))};
}

MapPoint OnTheMap(MapPoint point, const TiledObject& object, MapPoint shift) {
  // A tile object stands on its position. Every other shape hangs from it.
  if (object.is_tile) point.y -= object.size.y;
  point = TurnedClockwise(point, object.rotation);
  return {point.x + object.position.x + shift.x, point.y + object.position.y + shift.y};
}

std::vector<MapPoint> EllipseCorners(MapPoint size) {
  std::vector<MapPoint> corners;
  for (int corner = 0; corner < kEllipseSides; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / kEllipseSides;
    corners.push_back({std::llround(static_cast<double>(size.x) * (1 + std::cos(angle)) / 2),
                       std::llround(static_cast<double>(size.y) * (1 + std::sin(angle)) / 2)});
  }
  return corners;
}

std::vector<MapPoint> CornersOf(const TiledObject& object) {
  if (object.shape == TiledShape::kPolygon || object.shape == TiledShape::kPolyline) {
    return object.points;
  }
  // Before Tiled had points, a marker was a rectangle with no size.
  if (object.size == MapPoint{}) return {};
  if (object.shape == TiledShape::kEllipse) return EllipseCorners(object.size);
  if (object.shape != TiledShape::kRectangle) return {};
  return {{0, 0}, {object.size.x, 0}, object.size, {0, object.size.y}};
}

}  // namespace

std::vector<Segment> OutlineOf(const TiledObject& object, MapPoint shift) {
  if (object.is_seed) return {};
  std::vector<MapPoint> corners = CornersOf(object);
  if (corners.empty()) return {};
  for (MapPoint& corner : corners) corner = OnTheMap(corner, object, shift);
  if (object.shape != TiledShape::kPolyline) corners.push_back(corners[0]);
  std::vector<Segment> walls;
  for (size_t end = 1; end < corners.size(); ++end)
    walls.push_back({corners[end - 1], corners[end]});
  return walls;
}

MapPoint CentreOf(const TiledObject& object, MapPoint shift) {
  return OnTheMap({object.size.x / 2, object.size.y / 2}, object, shift);
}

}  // namespace kakomi
