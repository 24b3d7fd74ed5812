#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kakomi/map/coordinate.h"
#include "kakomi/map/source_text.h"

namespace kakomi {

// The parts of a Tiled map that say where walls are, the same from .tmx and from .tmj. Each has the
// `offset` in the file at which it starts, for errors. Coordinates are pixels.

// A rectangle of tiles: a whole layer, or a piece of an infinite one. It stays encoded until its
// layer is chosen.
struct TiledChunk {
  size_t offset = 0;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  std::string text;         // CSV or Base64,
  std::vector<bool> tiles;  // or else a list: whether each tile is filled.
};

enum class TiledShape : uint8_t { kRectangle, kEllipse, kPolygon, kPolyline, kPoint, kText };

struct TiledObject {
  size_t offset = 0;
  TiledShape shape = TiledShape::kRectangle;
  bool is_seed = false;
  bool is_tile = false;
  bool has_template = false;
  MapPoint position;
  MapPoint size;
  Coordinate rotation = 0;  // Degrees clockwise, about `position`.
  std::vector<MapPoint> points;
};

struct TiledLayer {
  size_t offset = 0;
  std::optional<size_t> group;  // The index of the group that holds it, which comes before it.
  std::string type;             // "tilelayer", "objectgroup", "group" or "imagelayer".
  std::string name;
  MapPoint shift;
  int width = 0;
  int height = 0;
  std::string encoding;
  std::string compression;
  std::optional<TiledChunk> data;
  std::vector<TiledChunk> chunks;
  std::vector<TiledObject> objects;
};

struct TiledDocument {
  std::string orientation;
  size_t orientation_offset = 0;
  size_t offset = 0;
  bool infinite = false;
  int width = 0;
  int height = 0;
  int tile_width = 0;
  int tile_height = 0;
  std::vector<TiledLayer> layers;  // Groups and what they hold, in the file's order.
};

inline constexpr size_t kMaxTiledLayers = 10'000;
inline constexpr int kMaxTiledGroupDepth = 32;
// XML elements, or JSON objects.
inline constexpr size_t kMaxTiledElements = 2'000'000;

absl::StatusOr<TiledDocument> ParseTmx(const SourceText& source);
absl::StatusOr<TiledDocument> ParseTmj(const SourceText& source);

// XML attributes and JSON members have the same names. These pass over the ones that do not matter.
absl::Status SetTiledField(TiledDocument& map, absl::string_view key, absl::string_view value);
absl::Status SetTiledField(TiledLayer& layer, absl::string_view key, absl::string_view value);
absl::Status SetTiledField(TiledChunk& chunk, absl::string_view key, absl::string_view value);
absl::Status SetTiledField(TiledObject& object, absl::string_view key, absl::string_view value);
absl::Status SetTiledField(MapPoint& point, absl::string_view key, absl::string_view value);

// The shape that an XML element or a JSON member of this name makes of its object.
std::optional<TiledShape> TiledShapeNamed(absl::string_view name);

// Adds an empty layer to `group`, and returns its index.
absl::StatusOr<size_t> AddTiledLayer(TiledDocument& map, std::optional<size_t> group,
                                     size_t offset);

// The top four bits of a tile's id are flips and turns.
constexpr bool IsFilledTile(uint32_t id) { return (id & 0x0fffffff) != 0; }
// Whether the tile with this decimal id is filled.
absl::StatusOr<bool> ParseTile(absl::string_view id);

}  // namespace kakomi
