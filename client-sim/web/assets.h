#pragma once

#include <span>
#include <string_view>

namespace kakomi {

// A file of the browser client, embedded in the program.
struct WebAsset {
  std::string_view path;  // Such as "/" or "/app.js".
  std::string_view content_type;
  std::string_view etag;  // With its quotes, ready for the header.
  std::string_view plain;
  std::string_view gzipped;
};

// Empty in a build with KAKOMI_WEB=OFF.
std::span<const WebAsset> WebAssets();

}  // namespace kakomi
