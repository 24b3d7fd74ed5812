#pragma once

#include "kakomi/net/http.h"

namespace kakomi {

// Serves the browser client that is embedded in the program.
void AddWebRoutes(HttpRouter& router);

}  // namespace kakomi
