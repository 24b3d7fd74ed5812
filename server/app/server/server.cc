#include "kakomi/server/server.h"

#include <absl/strings/str_cat.h>

#include "kakomi/grid/check.h"
#include "kakomi/match/log.h"
#include "kakomi/ops/admin_routes.h"
#include "kakomi/ops/metrics.h"
#include "kakomi/ops/results_routes.h"
#include "kakomi/ops/setup.h"
#include "kakomi/ops/signals.h"
#include "kakomi/ops/status_routes.h"
#include "kakomi/ops/storage_setup.h"
#include "kakomi/server/web_routes.h"

namespace kakomi {

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const Config& config,
                                                      const RuleSets& rule_sets) {
  std::unique_ptr<Server> server(new Server);
  KAKOMI_RETURN_IF_ERROR(server->Assemble(config, rule_sets));
  server->AddRoutes(config);
  KAKOMI_RETURN_IF_ERROR(server->Listen(config));
  server->shards_->Start();
  server->listeners_->Start();
  return server;
}

Server::~Server() {
  if (listeners_ != nullptr) listeners_->Stop();
  if (shards_ != nullptr) shards_->Stop();
  if (storage_ == nullptr) return;
  const absl::Status closed = storage_->Close();
  if (!closed.ok()) LogError(absl::StrCat("not everything is stored: ", closed.message()));
}

absl::Status Server::Assemble(const Config& config, const RuleSets& rule_sets) {
  auto hub = MakeHub(config, rule_sets);
  KAKOMI_RETURN_IF_ERROR(hub.status());
  hub_ = *std::move(hub);
  hub_->server_name = "kakomi " KAKOMI_VERSION;
  auto policy = MakeNetworkPolicy(config);
  KAKOMI_RETURN_IF_ERROR(policy.status());
  tls_ = policy->tls;
  if (!config.admin_token_file.empty()) {
    const absl::StatusOr<std::string> secret = ReadSecretFile(config.admin_token_file);
    KAKOMI_RETURN_IF_ERROR(secret.status());
    admin_ = AdminToken(*secret);
  }
  auto storage = OpenStorage(config, hub_->catalog);
  KAKOMI_RETURN_IF_ERROR(storage.status());
  storage_ = *std::move(storage);

  MakeShards(config.threads);
  listeners_ = std::make_unique<Listeners>(*shards_, hub_->limits, *std::move(policy));
  return absl::OkStatus();
}

void Server::MakeShards(int count) {
  std::vector<Recorder*> recorders(count, &no_storage_);
  for (int i = 0; storage_ != nullptr && i < count; ++i) recorders[i] = &storage_->recorder(i);
  shards_ = std::make_unique<ShardPool>(*hub_, recorders);
  if (storage_ == nullptr) return;

  hub_->open_replay = [this](Shard& shard, const v1::WatchReplay& request) {
    return storage_->OpenReplay(shard, request);
  };
  int restored = 0;
  for (RecoveredRoom& room : storage_->TakeRecovered()) {
    shards_->shard(restored++ % count).Restore(std::move(room));
  }
}

void Server::AddRoutes(const Config& config) {
  AddWebRoutes(router_);
  AddMatchListRoute(router_, *hub_, admin_);
  AddResultsRoutes(router_, storage_ == nullptr ? nullptr : &storage_->results(), *hub_, admin_);
  AddAdminRoutes(router_, *hub_, *shards_, admin_, [this] {
    // A second signal would cut the drain short.
    if (!hub_->lobby.draining()) RaiseStopSignal();
  });
  AddHealthRoutes(router_, *hub_, *shards_);
  AddHealthRoutes(internal_router_, *hub_, *shards_);
  std::function<StorageState()> storage_state;
  if (storage_ != nullptr) storage_state = [this] { return storage_->State(); };
  AddMetricsRoute(config.metrics_listen.empty() ? router_ : internal_router_, *hub_, *shards_,
                  storage_state, KAKOMI_VERSION);
}

absl::Status Server::Listen(const Config& config) {
  const HostPort wanted = ParseHostPort(config.listen).value();
  const absl::StatusOr<HostPort> game = listeners_->Listen(PortKind::kGame, wanted);
  KAKOMI_RETURN_IF_ERROR(game.status());
  game_address_ = *game;
  if (!config.metrics_listen.empty()) {
    const absl::StatusOr<HostPort> metrics = listeners_->Listen(
        PortKind::kInternal, ParseHostPort(config.metrics_listen).value(), &internal_router_);
    KAKOMI_RETURN_IF_ERROR(metrics.status());
    metrics_address_ = *metrics;
  }
  if (config.http == "none") return absl::OkStatus();

  // Nobody asked for the default port, so it is no reason to fail.
  const bool by_default = config.http.empty();
  HostPort web{"127.0.0.1", wanted.port == 0 ? uint16_t{0} : kDefaultHttpPort};
  if (!by_default) web = ParseHostPort(config.http).value();
  absl::StatusOr<HostPort> http = listeners_->Listen(PortKind::kWeb, web, &router_);
  if (by_default && absl::IsAlreadyExists(http.status())) {
    http = listeners_->Listen(PortKind::kWeb, {web.host, 0}, &router_);
  }
  KAKOMI_RETURN_IF_ERROR(http.status());
  http_address_ = *http;
  return absl::OkStatus();
}

void Server::Reload() {
  if (tls_ == nullptr) return;
  const absl::Status loaded = tls_->Load();
  loaded.ok()
      ? LogInfo("the TLS certificate has been read again")
      : LogError(absl::StrCat("the former TLS certificate stays in use: ", loaded.message()));
}

}  // namespace kakomi
