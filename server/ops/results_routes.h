#pragma once

#include "kakomi/match/hub.h"
#include "kakomi/net/http.h"
#include "kakomi/ops/admin_token.h"

namespace kakomi {

class Fleet;
class ResultsReader;

// The results feed, the leaderboard and replay downloads, as docs/openapi.yaml describes them.
// Either pointer may be null. What then cannot be answered is a 404 that says why.
void AddResultsRoutes(HttpRouter& router, ResultsReader* results, Fleet* fleet, Hub& hub,
                      const AdminToken& admin_token);

}  // namespace kakomi
