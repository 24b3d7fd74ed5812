#pragma once

#include <absl/strings/match.h>

#include <algorithm>
#include <string>
#include <vector>

namespace kakomi {

// Whether a page from `origin` may use the server that it addressed as `host`. A client that names
// no origin is not a browser, and so cannot be steered by a stranger's page.
inline bool IsOriginAllowed(const std::string& origin, const std::string& host,
                            const std::vector<std::string>& allowed) {
  const auto is_origin = [&](const std::string& other) {
    return other == "*" || absl::EqualsIgnoreCase(other, origin) ||
           absl::EqualsIgnoreCase(other, origin + "/");
  };
  return origin.empty() || is_origin("http://" + host) || is_origin("https://" + host) ||
         std::any_of(allowed.begin(), allowed.end(), is_origin);
}

}  // namespace kakomi
