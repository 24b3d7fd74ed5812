#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <pugixml.hpp>

#include <algorithm>
#include <utility>

#include "kakomi/grid/check.h"
#include "kakomi/map/tiled_document.h"

namespace kakomi {
namespace {

// The type that JSON gives the layer which this element is, if it is one that can hold walls.
const char* LayerTypeOf(absl::string_view element) {
  if (element == "layer") return "tilelayer";
  if (element == "objectgroup") return "objectgroup";
  return element == "group" ? "group" : nullptr;
}

size_t OffsetOf(pugi::xml_node node) { return static_cast<size_t>(node.offset_debug()); }

class TmxReader {
 public:
  explicit TmxReader(const SourceText& source) : source_(source) {}

  absl::StatusOr<TiledDocument> Read(pugi::xml_node root) {
    if (absl::string_view(root.name()) != "map") {
      return source_.Error(source_.LineAt(OffsetOf(root)), "a Tiled map starts with <map>, not ",
                           Quoted(root.name()));
    }
    map_.offset = map_.orientation_offset = OffsetOf(root);
    KAKOMI_RETURN_IF_ERROR(ReadAttributes(root, map_));
    KAKOMI_RETURN_IF_ERROR(ReadLayers(root, std::nullopt));
    return std::move(map_);
  }

 private:
  absl::Status At(pugi::xml_node node, const absl::Status& status) const {
    return status.ok() ? status : source_.Locate(source_.LineAt(OffsetOf(node)), status);
  }

  template <typename Part>
  absl::Status ReadAttributes(pugi::xml_node node, Part& part) const {
    for (const pugi::xml_attribute attribute : node.attributes()) {
      KAKOMI_RETURN_IF_ERROR(At(node, SetTiledField(part, attribute.name(), attribute.value())));
    }
    return absl::OkStatus();
  }

  absl::Status ReadLayers(pugi::xml_node parent, std::optional<size_t> group) {
    for (const pugi::xml_node node : parent.children()) {
      const char* type = LayerTypeOf(node.name());
      if (type == nullptr) continue;
      const absl::StatusOr<size_t> index = AddTiledLayer(map_, group, OffsetOf(node));
      if (!index.ok()) return At(node, index.status());
      KAKOMI_RETURN_IF_ERROR(ReadLayer(node, map_.layers[*index]));
      map_.layers[*index].type = type;
      KAKOMI_RETURN_IF_ERROR(ReadLayers(node, *index));
    }
    return absl::OkStatus();
  }

  absl::Status ReadLayer(pugi::xml_node node, TiledLayer& layer) const {
    KAKOMI_RETURN_IF_ERROR(ReadAttributes(node, layer));
    for (const pugi::xml_node object : node.children("object")) {
      KAKOMI_RETURN_IF_ERROR(ReadObject(object, layer.objects.emplace_back()));
    }
    const pugi::xml_node data = node.child("data");
    if (!data) return absl::OkStatus();
    KAKOMI_RETURN_IF_ERROR(ReadAttributes(data, layer));
    for (const pugi::xml_node chunk : data.children("chunk")) {
      KAKOMI_RETURN_IF_ERROR(ReadChunk(chunk, layer.chunks.emplace_back()));
    }
    if (!layer.chunks.empty() || (map_.infinite && !data.first_child())) return absl::OkStatus();
    layer.data = TiledChunk();
    return ReadChunk(data, *layer.data);
  }

  absl::Status ReadChunk(pugi::xml_node node, TiledChunk& chunk) const {
    chunk.offset = OffsetOf(node);
    for (const pugi::xml_node child : node.children()) chunk.text += child.value();
    for (const pugi::xml_node tile : node.children("tile")) {
      const absl::StatusOr<bool> filled = ParseTile(tile.attribute("gid").as_string("0"));
      if (!filled.ok()) return At(tile, filled.status());
      chunk.tiles.push_back(*filled);
    }
    return ReadAttributes(node, chunk);
  }

  absl::Status ReadObject(pugi::xml_node node, TiledObject& object) const {
    object.offset = OffsetOf(node);
    for (const pugi::xml_node child : node.children()) {
      object.shape = TiledShapeNamed(child.name()).value_or(object.shape);
      KAKOMI_RETURN_IF_ERROR(At(child, ReadPoints(child.attribute("points").value(), object)));
    }
    return ReadAttributes(node, object);
  }

  static absl::Status ReadPoints(absl::string_view text, TiledObject& object) {
    for (const absl::string_view pair : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      const std::pair<absl::string_view, absl::string_view> numbers =
          absl::StrSplit(pair, absl::MaxSplits(',', 1));
      if (object.points.size() == kMaxTiledElements) {
        return absl::InvalidArgumentError(
            absl::StrCat("a shape is past the limit of ", kMaxTiledElements, " points"));
      }
      MapPoint& point = object.points.emplace_back();
      KAKOMI_RETURN_IF_ERROR(SetTiledField(point, "x", numbers.first));
      KAKOMI_RETURN_IF_ERROR(SetTiledField(point, "y", numbers.second));
    }
    return absl::OkStatus();
  }

  const SourceText& source_;
  TiledDocument map_;
};

}  // namespace

absl::StatusOr<TiledDocument> ParseTmx(const SourceText& source) {
  const std::string& text = source.text();
  // The parser builds a tree many times the size of the text, so count first.
  if (static_cast<size_t>(std::count(text.begin(), text.end(), '<')) > kMaxTiledElements) {
    return source.Error(0, "the map is past the limit of ", kMaxTiledElements,
                        " XML tags; save it with CSV or Base64 as its tile layer format");
  }
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    return source.Error(source.LineAt(result.offset),
                        "broken XML: ", absl::AsciiStrToLower(result.description()));
  }
  return TmxReader(source).Read(document.document_element());
}

}  // namespace kakomi
