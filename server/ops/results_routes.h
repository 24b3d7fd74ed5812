#pragma once

#include "kakomi/match/hub.h"
#include "kakomi/net/http.h"
#include "kakomi/ops/admin_token.h"

namespace kakomi {

class ResultsReader;

// The results feed, the leaderboard and replay downloads, as docs/openapi.yaml describes them.
// Without `results` they answer 404, and say why.
void AddResultsRoutes(HttpRouter& router, ResultsReader* results, Hub& hub,
                      const AdminToken& admin_token);

}  // namespace kakomi
