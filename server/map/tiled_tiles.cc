#include "kakomi/map/tiled_tiles.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/grid/chunks.h"
#include "kakomi/map/decompress.h"

namespace kakomi {
namespace {

// Layers may overlap and chunks be mostly empty, so more tiles are decoded than a grid may have.
constexpr int64_t kMaxDecodedTiles = 8 * kMaxGridCells;

// Decodes one chunk into a bit a tile.
class ChunkDecoder {
 public:
  ChunkDecoder(const SourceText& source, const TiledLayer& layer, const TiledChunk& chunk,
               GridSize size)
      : source_(source), layer_(layer), chunk_(chunk), filled_(size) {}

  absl::StatusOr<BitGrid> Decode() {
    absl::Status status = AddAll();
    if (status.ok() && next_.y < filled_.size().height) {
      status = WrongCount(absl::StrCat("only ", filled_.size().CellAt(next_), " of"));
    }
    if (status.ok()) return std::move(filled_);
    return source_.Error(source_.LineAt(chunk_.offset) + lines_in_, "layer ", Quoted(layer_.name),
                         ": ", status.message());
  }

 private:
  absl::Status AddAll() {
    if (absl::StripAsciiWhitespace(chunk_.text).empty()) {
      for (const bool filled : chunk_.tiles) KAKOMI_RETURN_IF_ERROR(Add(filled));
      return absl::OkStatus();
    }
    if (layer_.encoding == "csv") return AddCsv();
    if (layer_.encoding == "base64") return AddBase64();
    return absl::InvalidArgumentError(
        absl::StrCat("the encoding ", Quoted(layer_.encoding), " is not csv or base64"));
  }

  absl::Status AddCsv() {
    const absl::string_view text = chunk_.text;
    const auto separates = [](char c) { return c == ',' || absl::ascii_isspace(c); };
    for (size_t at = 0; at < text.size();) {
      if (separates(text[at])) {
        lines_in_ += text[at++] == '\n';
        continue;
      }
      const size_t start = at;
      while (at < text.size() && !separates(text[at])) ++at;
      const absl::StatusOr<bool> filled = ParseTile(text.substr(start, at - start));
      if (!filled.ok()) return filled.status();
      KAKOMI_RETURN_IF_ERROR(Add(*filled));
    }
    return absl::OkStatus();
  }

  absl::Status AddBase64() {
    std::string bytes;
    if (!absl::Base64Unescape(chunk_.text, &bytes)) {
      return absl::InvalidArgumentError("the data is not valid Base64");
    }
    // Ids are 4 bytes, the least significant first, and may straddle two blocks.
    uint32_t id = 0;
    size_t count = 0;
    const auto take = [&](absl::string_view block) {
      for (const char byte : block) {
        id = id >> 8 | static_cast<uint32_t>(static_cast<uint8_t>(byte)) << 24;
        if (++count % 4 == 0) KAKOMI_RETURN_IF_ERROR(Add(IsFilledTile(id)));
      }
      return absl::OkStatus();
    };
    KAKOMI_RETURN_IF_ERROR(Decompress(layer_.compression, bytes, take));
    if (count % 4 != 0) return absl::InvalidArgumentError("the data ends within a tile's id");
    return absl::OkStatus();
  }

  absl::Status Add(bool filled) {
    if (next_.y == filled_.size().height) return WrongCount("more than");
    if (filled) filled_.Set(next_);
    if (++next_.x == filled_.size().width) next_ = {0, next_.y + 1};
    return absl::OkStatus();
  }

  absl::Status WrongCount(absl::string_view amount) const {
    return absl::InvalidArgumentError(absl::StrCat("the data holds ", amount, " its ",
                                                   filled_.size().width, " x ",
                                                   filled_.size().height, " tiles"));
  }

  const SourceText& source_;
  const TiledLayer& layer_;
  const TiledChunk& chunk_;
  BitGrid filled_;
  Point next_;
  int lines_in_ = 0;
};

struct TilePatch {
  Point corner;
  BitGrid filled;
};

// Calls visit(run) for each run of filled tiles, in the map's coordinates.
template <typename Visit>
void ForEachFilledRun(const std::vector<TilePatch>& patches, Visit visit) {
  for (const TilePatch& patch : patches) {
    for (int y = 0; y < patch.filled.size().height; ++y) {
      patch.filled.ForEachRun({y, 0, patch.filled.size().width}, [&](Span run) {
        visit(Span{patch.corner.y + y, patch.corner.x + run.begin, patch.corner.x + run.end});
      });
    }
  }
}

absl::StatusOr<std::vector<TilePatch>> DecodePatches(const SourceText& source,
                                                     const TiledDocument& map,
                                                     absl::Span<const TiledLayer* const> layers) {
  std::vector<TilePatch> patches;
  int64_t decoded = 0;
  const auto add = [&](const TiledLayer& layer, const TiledChunk& chunk, GridSize size) {
    absl::Status fits = CheckGridSize(size.width, size.height);
    // Each row of a patch takes at least a word.
    if (fits.ok() && (decoded += std::max(size.width, 8) * size.height) > kMaxDecodedTiles) {
      fits = absl::InvalidArgumentError(
          absl::StrCat("the wall layers are past the limit of ", kMaxDecodedTiles, " tiles"));
    }
    if (!fits.ok()) return source.Locate(source.LineAt(chunk.offset), fits);
    absl::StatusOr<BitGrid> filled = ChunkDecoder(source, layer, chunk, size).Decode();
    if (filled.ok()) patches.push_back({{chunk.x, chunk.y}, std::move(*filled)});
    return filled.status();
  };
  for (const TiledLayer* layer : layers) {
    for (const TiledChunk& chunk : layer->chunks) {
      KAKOMI_RETURN_IF_ERROR(add(*layer, chunk, {chunk.width, chunk.height}));
    }
    if (layer->data) {
      const GridSize size{layer->width != 0 ? layer->width : map.width,
                          layer->height != 0 ? layer->height : map.height};
      KAKOMI_RETURN_IF_ERROR(add(*layer, *layer->data, size));
    } else if (!map.infinite && layer->chunks.empty()) {
      return source.Error(source.LineAt(layer->offset), "layer ", Quoted(layer->name),
                          " has no data");
    }
  }
  return patches;
}

Box BoxAroundTiles(const std::vector<TilePatch>& patches) {
  Box box;
  ForEachFilledRun(patches, [&](Span run) {
    if (box.width() == 0) box = {run.begin, run.y, run.end, run.y + 1};
    box = {std::min(box.left, run.begin), std::min(box.top, run.y), std::max(box.right, run.end),
           std::max(box.bottom, run.y + 1)};
  });
  return box;
}

}  // namespace

absl::StatusOr<MapGrid> DecodeTileLayers(const SourceText& source, const TiledDocument& map,
                                         absl::Span<const TiledLayer* const> layers) {
  Box box{0, 0, map.width, map.height};
  if (!map.infinite) {
    KAKOMI_RETURN_IF_ERROR(
        source.Locate(source.LineAt(map.offset), CheckGridSize(map.width, map.height)));
  }
  const absl::StatusOr<std::vector<TilePatch>> patches = DecodePatches(source, map, layers);
  if (!patches.ok()) return patches.status();
  if (map.infinite) {
    box = BoxAroundTiles(*patches);
    const int line = source.LineAt(layers[0]->offset);
    if (box.width() == 0) {
      return source.Error(line, "layer ", Quoted(layers[0]->name),
                          " has no tiles, and an infinite map ends where its walls do");
    }
    KAKOMI_RETURN_IF_ERROR(source.Locate(line, CheckGridSize(box.width(), box.height())));
  }

  MapGrid grid{BitGrid({box.width(), box.height()}), {box.left, box.top}};
  ForEachFilledRun(*patches, [&](Span run) {
    if (run.y < box.top || run.y >= box.bottom) return;
    grid.walls.Assign({run.y - box.top, std::max(run.begin, box.left) - box.left,
                       std::min(run.end, box.right) - box.left},
                      true);
  });
  return grid;
}

}  // namespace kakomi
