#include "kakomi/server/web_routes.h"

#include <absl/strings/match.h>

#include "kakomi/web/assets.h"

namespace kakomi {
namespace {

constexpr char kContentSecurityPolicy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

HttpResponse ServeAsset(const WebAsset& asset, const HttpRequest& request) {
  const std::string etag(asset.etag);
  // Weak, since the plain and the compressed file share it.
  HttpResponse response{.content_type = std::string(asset.content_type),
                        .headers = {{"Content-Security-Policy", kContentSecurityPolicy},
                                    {"Referrer-Policy", "no-referrer"},
                                    {"Cache-Control", "no-cache"},
                                    {"Vary", "Accept-Encoding"},
                                    {"ETag", "W/" + etag}}};
  if (absl::StrContains(request.Header("if-none-match"), etag)) {
    response.status = 304;
  } else if (absl::StrContains(request.Header("accept-encoding"), "gzip") &&
             !asset.gzipped.empty()) {
    response.headers.emplace_back("Content-Encoding", "gzip");
    response.body = asset.gzipped;
  } else {
    response.body = asset.plain;
  }
  return response;
}

}  // namespace

void AddWebRoutes(HttpRouter& router) {
  for (const WebAsset& asset : WebAssets()) {
    router.Add({"GET", std::string(asset.path), HttpRouter::Speed::kQuick,
                [&asset](const HttpRequest& request) { return ServeAsset(asset, request); }});
  }
  if (!WebAssets().empty()) return;
  router.Add({"GET", "/", HttpRouter::Speed::kQuick, [](const HttpRequest&) {
                return HttpError(404, "This server was built without the browser game.");
              }});
}

}  // namespace kakomi
