#include <nlohmann/json.hpp>

#include <istream>
#include <streambuf>
#include <utility>

#include "kakomi/map/tiled_document.h"

namespace kakomi {
namespace {

// Lends the text to the parser, and knows how far that has read.
class TrackedText : public std::streambuf {
 public:
  explicit TrackedText(const std::string& text) {
    char* begin = const_cast<char*>(text.data());  // It is only read.
    setg(begin, begin, begin + text.size());
  }

  // Of the last character read.
  size_t offset() const { return gptr() == eback() ? 0 : gptr() - eback() - 1; }
};

// Takes the parser's events. A tree of JSON values would cost 16 bytes a tile and know no lines.
class TmjReader : public nlohmann::json::json_sax_t {
 public:
  explicit TmjReader(const SourceText& source) : source_(source), text_(source.text()) {}

  absl::StatusOr<TiledDocument> Read() {
    std::istream stream(&text_);
    if (nlohmann::json::sax_parse(stream, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true)) {
      return std::move(map_);
    }
    return source_.Locate(source_.LineAt(text_.offset()), failure_);
  }

  bool null() override { return Place() != Part::kTiles || Scalar("null"); }
  bool boolean(bool value) override { return Scalar(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return Scalar(absl::AlphaNum(value).Piece()); }
  bool number_unsigned(uint64_t value) override { return Scalar(absl::AlphaNum(value).Piece()); }
  bool number_float(double, const std::string& text) override { return Scalar(text); }
  bool binary(binary_t&) override { return true; }

  bool string(std::string& value) override {
    if (!AtTileData()) return Scalar(value);
    StartTileData().text = std::move(value);
    return true;
  }

  bool key(std::string& name) override {
    key_ = name;
    if (Place() == Part::kMap && key_ == "orientation") map_.orientation_offset = text_.offset();
    return true;
  }

  bool start_object(size_t) override {
    if (++objects_ > kMaxTiledElements) return PastLimit(kMaxTiledElements, " JSON objects");
    switch (Place()) {
      case Part::kFile:
        map_.offset = text_.offset();
        return Enter(Part::kMap);
      case Part::kLayers: {
        const absl::StatusOr<size_t> index = AddTiledLayer(map_, layer_, text_.offset());
        if (!index.ok()) return Check(index.status());
        layer_ = *index;
        return Enter(Part::kLayer);
      }
      case Part::kChunks:
        Layer().chunks.push_back({text_.offset()});
        return Enter(Part::kChunk);
      case Part::kObjects:
        Layer().objects.push_back({text_.offset()});
        return Enter(Part::kObject);
      case Part::kPoints:
        Object().points.emplace_back();
        return Enter(Part::kPoint);
      case Part::kObject:
        if (key_ == "text") Object().shape = TiledShape::kText;
        return Enter(Part::kOther);
      default:
        return Enter(Part::kOther);
    }
  }

  bool start_array(size_t) override {
    const Part place = Place();
    if (AtTileData()) {
      tiles_ = &StartTileData().tiles;
      return Enter(Part::kTiles);
    }
    if (key_ == "layers" && (place == Part::kMap || place == Part::kLayer)) {
      return Enter(Part::kLayers);
    }
    if (place == Part::kLayer && key_ == "chunks") return Enter(Part::kChunks);
    if (place == Part::kLayer && key_ == "objects") return Enter(Part::kObjects);
    if (place == Part::kObject && (key_ == "polygon" || key_ == "polyline")) {
      Object().shape = key_ == "polygon" ? TiledShape::kPolygon : TiledShape::kPolyline;
      return Enter(Part::kPoints);
    }
    return Enter(Part::kOther);
  }

  bool end_object() override {
    if (Place() == Part::kLayer) layer_ = Layer().group;
    return end_array();
  }

  bool end_array() override {
    places_.pop_back();
    return true;
  }

  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    // Keep the cause, without the library's own position and its quotation of the input.
    absl::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != absl::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    cause = cause.substr(0, std::min<size_t>(cause.find("; last read"), 120));
    return Check(absl::InvalidArgumentError("broken JSON: " + Printable(cause)));
  }

 private:
  enum class Part : uint8_t {
    kFile,
    kMap,
    kLayers,
    kLayer,
    kChunks,
    kChunk,
    kTiles,
    kObjects,
    kObject,
    kPoints,
    kPoint,
    kOther,
  };

  Part Place() const { return places_.back(); }
  TiledLayer& Layer() { return map_.layers[layer_.value_or(0)]; }
  TiledObject& Object() { return Layer().objects.back(); }

  bool AtTileData() const {
    return key_ == "data" && (Place() == Part::kLayer || Place() == Part::kChunk);
  }

  TiledChunk& StartTileData() {
    if (Place() == Part::kChunk) return Layer().chunks.back();
    return Layer().data.emplace(TiledChunk{text_.offset()});
  }

  bool Enter(Part part) {
    constexpr size_t kDeepest = 1000;
    places_.push_back(part);
    return places_.size() <= kDeepest || PastLimit(kDeepest, " levels of nesting");
  }

  bool Scalar(absl::string_view value) {
    switch (Place()) {
      case Part::kMap:
        return Check(SetTiledField(map_, key_, value));
      case Part::kLayer:
        return Check(SetTiledField(Layer(), key_, value));
      case Part::kChunk:
        return Check(SetTiledField(Layer().chunks.back(), key_, value));
      case Part::kObject:
        return Check(SetTiledField(Object(), key_, value));
      case Part::kPoint:
        return Check(SetTiledField(Object().points.back(), key_, value));
      case Part::kTiles: {
        const absl::StatusOr<bool> filled = ParseTile(value);
        if (!filled.ok()) return Check(filled.status());
        tiles_->push_back(*filled);
        return true;
      }
      default:
        return true;
    }
  }

  bool PastLimit(size_t limit, const char* what) {
    return Check(
        absl::InvalidArgumentError(absl::StrCat("the map is past the limit of ", limit, what)));
  }

  bool Check(absl::Status status) {
    failure_ = std::move(status);
    return failure_.ok();
  }

  const SourceText& source_;
  TrackedText text_;
  TiledDocument map_;
  absl::Status failure_;
  std::vector<Part> places_ = {Part::kFile};
  std::string key_;
  std::optional<size_t> layer_;
  std::vector<bool>* tiles_ = nullptr;
  size_t objects_ = 0;
};

}  // namespace

absl::StatusOr<TiledDocument> ParseTmj(const SourceText& source) {
  return TmjReader(source).Read();
}

}  // namespace kakomi
