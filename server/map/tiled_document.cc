#include "kakomi/map/tiled_document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <cstdlib>

#include "kakomi/grid/check.h"

namespace kakomi {
namespace {

// Leaves room to add up the shifts of nested groups within kMaxCoordinate.
constexpr int kLargestTiledNumber = 10'000'000;

absl::Status ParseField(absl::string_view key, absl::string_view value, Coordinate& field) {
  const std::optional<Coordinate> number = ParseCoordinate(absl::StripAsciiWhitespace(value));
  if (!number || std::abs(*number) > kLargestTiledNumber * kMapUnit) {
    return absl::InvalidArgumentError(absl::StrCat(key, " must be a number within the limit of ",
                                                   kLargestTiledNumber, ", not ", Quoted(value)));
  }
  field = *number;
  return absl::OkStatus();
}

absl::Status ParseField(absl::string_view key, absl::string_view value, int& field) {
  Coordinate number = 0;
  KAKOMI_RETURN_IF_ERROR(ParseField(key, value, number));
  if (number % kMapUnit != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(key, " must be a whole number, not ", Quoted(value)));
  }
  field = static_cast<int>(number / kMapUnit);
  return absl::OkStatus();
}

}  // namespace

absl::Status SetTiledField(TiledDocument& map, absl::string_view key, absl::string_view value) {
  if (key == "width") return ParseField(key, value, map.width);
  if (key == "height") return ParseField(key, value, map.height);
  if (key == "tilewidth") return ParseField(key, value, map.tile_width);
  if (key == "tileheight") return ParseField(key, value, map.tile_height);
  if (key == "orientation") map.orientation = absl::AsciiStrToLower(value);
  if (key == "infinite") map.infinite = value == "1" || value == "true";
  return absl::OkStatus();
}

absl::Status SetTiledField(TiledLayer& layer, absl::string_view key, absl::string_view value) {
  if (key == "width") return ParseField(key, value, layer.width);
  if (key == "height") return ParseField(key, value, layer.height);
  if (key == "offsetx") return ParseField(key, value, layer.shift.x);
  if (key == "offsety") return ParseField(key, value, layer.shift.y);
  if (key == "type") layer.type = std::string(value);
  if (key == "name") layer.name = std::string(value);
  if (key == "encoding") layer.encoding = absl::AsciiStrToLower(value);
  if (key == "compression") layer.compression = absl::AsciiStrToLower(value);
  return absl::OkStatus();
}

absl::Status SetTiledField(TiledChunk& chunk, absl::string_view key, absl::string_view value) {
  if (key == "x") return ParseField(key, value, chunk.x);
  if (key == "y") return ParseField(key, value, chunk.y);
  if (key == "width") return ParseField(key, value, chunk.width);
  if (key == "height") return ParseField(key, value, chunk.height);
  return absl::OkStatus();
}

absl::Status SetTiledField(TiledObject& object, absl::string_view key, absl::string_view value) {
  if (key == "width") return ParseField(key, value, object.size.x);
  if (key == "height") return ParseField(key, value, object.size.y);
  if (key == "rotation") return ParseField(key, value, object.rotation);
  if (key == "name") {
    object.is_seed = absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(value), "seed");
  }
  if (key == "gid") object.is_tile = true;
  if (key == "template") object.has_template = true;
  if (value == "true") object.shape = TiledShapeNamed(key).value_or(object.shape);
  return SetTiledField(object.position, key, value);
}

absl::Status SetTiledField(MapPoint& point, absl::string_view key, absl::string_view value) {
  if (key == "x") return ParseField(key, value, point.x);
  if (key == "y") return ParseField(key, value, point.y);
  return absl::OkStatus();
}

std::optional<TiledShape> TiledShapeNamed(absl::string_view name) {
  if (name == "ellipse") return TiledShape::kEllipse;
  if (name == "polygon") return TiledShape::kPolygon;
  if (name == "polyline") return TiledShape::kPolyline;
  if (name == "point") return TiledShape::kPoint;
  if (name == "text") return TiledShape::kText;
  return std::nullopt;
}

absl::StatusOr<size_t> AddTiledLayer(TiledDocument& map, std::optional<size_t> group,
                                     size_t offset) {
  int depth = 0;
  for (std::optional<size_t> above = group; above; above = map.layers[*above].group) ++depth;
  if (depth > kMaxTiledGroupDepth || map.layers.size() == kMaxTiledLayers) {
    return absl::InvalidArgumentError(absl::StrCat("the map is past the limit of ", kMaxTiledLayers,
                                                   " layers in groups ", kMaxTiledGroupDepth,
                                                   " deep"));
  }
  map.layers.push_back({offset, group});
  return map.layers.size() - 1;
}

absl::StatusOr<bool> ParseTile(absl::string_view id) {
  uint32_t number = 0;
  if (absl::SimpleAtoi(id, &number)) return IsFilledTile(number);
  return absl::InvalidArgumentError(absl::StrCat(Quoted(id), " is not a tile's id"));
}

}  // namespace kakomi
