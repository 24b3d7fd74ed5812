#include "kakomi/map/tiled_map.h"

#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/map/tiled_document.h"
#include "kakomi/map/tiled_layers.h"
#include "kakomi/map/tiled_shapes.h"
#include "kakomi/map/tiled_tiles.h"

namespace kakomi {
namespace {

class TiledConverter {
 public:
  TiledConverter(const SourceText& source, const TiledDocument& document)
      : source_(source), document_(document) {}

  absl::StatusOr<MapData> Convert(const std::string& layer_name) {
    KAKOMI_RETURN_IF_ERROR(CheckHeader());
    const absl::StatusOr<WallLayers> layers = ChooseWallLayers(document_, layer_name);
    if (!layers.ok()) return source_.Locate(0, layers.status());
    for (const TiledLayer* layer : layers->objects) KAKOMI_RETURN_IF_ERROR(AddShapes(*layer));
    FindSeed();
    KAKOMI_RETURN_IF_ERROR(layers->tiles.empty() ? AddCanvas() : AddGrid(layers->tiles));
    return std::move(map_);
  }

 private:
  absl::Status CheckHeader() const {
    const int line = source_.LineAt(document_.offset);
    if (document_.orientation.empty() && document_.layers.empty()) {
      return source_.Error(line, "this is not a Tiled map: it has no orientation and no layers");
    }
    if (!document_.orientation.empty() && document_.orientation != "orthogonal") {
      return source_.Error(source_.LineAt(document_.orientation_offset), "the map is ",
                           Quoted(document_.orientation), ", and only orthogonal maps can be used");
    }
    if (document_.tile_width <= 0 || document_.tile_height <= 0) {
      return source_.Error(line, "the map needs a tilewidth and a tileheight above 0");
    }
    return absl::OkStatus();
  }

  absl::Status AddShapes(const TiledLayer& layer) {
    const MapPoint shift = TotalShift(document_, layer);
    for (const TiledObject& object : layer.objects) {
      const std::vector<Segment> outline = OutlineOf(object, shift);
      if (outline.empty() && object.has_template && !object.is_seed) {
        return source_.Error(source_.LineAt(object.offset),
                             "this object's shape is in a template, which is not read; detach it "
                             "from the template");
      }
      if (map_.walls.size() + outline.size() > kMaxWalls) {
        return source_.Error(source_.LineAt(object.offset), "the map is past the limit of ",
                             kMaxWalls, " walls");
      }
      map_.walls.insert(map_.walls.end(), outline.begin(), outline.end());
    }
    return absl::OkStatus();
  }

  void FindSeed() {
    for (const TiledLayer& layer : document_.layers) {
      for (const TiledObject& object : layer.objects) {
        if (!object.is_seed) continue;
        if (map_.seed) {
          map_.warnings.push_back(absl::StrCat("a second seed, on line ",
                                               source_.LineAt(object.offset), ", is ignored"));
          return;
        }
        map_.seed = CentreOf(object, TotalShift(document_, layer));
      }
    }
  }

  absl::Status AddCanvas() {
    map_.canvas = Canvas{.tile_side = document_.tile_width * kMapUnit};
    if (document_.infinite) {
      if (!map_.walls.empty()) return absl::OkStatus();
      return source_.Error(0, "the map has no walls, and an infinite map ends where its walls do");
    }
    const int64_t width = int64_t{document_.width} * document_.tile_width;
    const int64_t height = int64_t{document_.height} * document_.tile_height;
    constexpr int64_t kMostPixels = kMaxCoordinate / kMapUnit;
    if (width <= 0 || height <= 0 || width > kMostPixels || height > kMostPixels) {
      return source_.Error(source_.LineAt(document_.offset), "the map must be 1 to ", kMostPixels,
                           " pixels a side, not ", width, " x ", height);
    }
    map_.canvas->bounds = MapBounds{{0, 0}, {width * kMapUnit, height * kMapUnit}};
    return absl::OkStatus();
  }

  absl::Status AddGrid(const std::vector<const TiledLayer*>& layers) {
    absl::StatusOr<MapGrid> grid = DecodeTileLayers(source_, document_, layers);
    if (!grid.ok()) return grid.status();
    const MapPoint shift = TotalShift(document_, *layers[0]);
    grid->art_x = ToDouble(shift.x) + (grid->first.x + 0.5) * document_.tile_width;
    grid->art_y = ToDouble(shift.y) + (grid->first.y + 0.5) * document_.tile_height;
    grid->art_spacing = document_.tile_width;
    map_.grid = std::move(*grid);
    if (document_.tile_width != document_.tile_height) {
      map_.warnings.emplace_back(
          "the tiles are not square, and clients are told only their width as the spacing");
    }

    // A whole number of tiles is a tile's centre.
    const auto in_tiles = [&](MapPoint pixel) {
      return MapPoint{(pixel.x - shift.x) / document_.tile_width - kMapUnit / 2,
                      (pixel.y - shift.y) / document_.tile_height - kMapUnit / 2};
    };
    for (Segment& wall : map_.walls) wall = {in_tiles(wall.from), in_tiles(wall.to)};
    if (map_.seed) map_.seed = in_tiles(*map_.seed);
    return absl::OkStatus();
  }

  const SourceText& source_;
  const TiledDocument& document_;
  MapData map_;
};

absl::StatusOr<MapData> ConvertTiled(const SourceText& source,
                                     const absl::StatusOr<TiledDocument>& document,
                                     const std::string& layer) {
  if (!document.ok()) return document.status();
  return TiledConverter(source, *document).Convert(layer);
}

}  // namespace

absl::StatusOr<MapData> ReadTmx(const SourceText& source, const std::string& layer) {
  return ConvertTiled(source, ParseTmx(source), layer);
}

absl::StatusOr<MapData> ReadTmj(const SourceText& source, const std::string& layer) {
  return ConvertTiled(source, ParseTmj(source), layer);
}

}  // namespace kakomi
