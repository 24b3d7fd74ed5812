#include "kakomi/server/server.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "kakomi/grid/check.h"
#include "kakomi/match/log.h"
#include "kakomi/ops/admin_routes.h"
#include "kakomi/ops/fleet_setup.h"
#include "kakomi/ops/health.h"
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
  server->Introduce(config);
  server->listeners_->Start();
  return server;
}

Server::~Server() {
  if (hub_ != nullptr) hub_->lobby.Drain();
  if (fleet_ != nullptr) fleet_->Leave();
  if (listeners_ != nullptr) listeners_->Stop();
  if (shards_ != nullptr) shards_->Stop();
  if (storage_ == nullptr) return;
  const absl::Status closed = storage_->Close();
  if (!closed.ok()) LogError(absl::StrCat("not everything is stored: ", closed.message()));
  if (fleet_ != nullptr) fleet_->CountLastResults();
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
  if (!config.redis.empty()) {
    const absl::StatusOr<FleetOptions> options = FleetOptionsOf(config);
    KAKOMI_RETURN_IF_ERROR(options.status());
    fleet_ = std::make_unique<Fleet>(*options, *hub_, *shards_, storage_.get());
    policy->is_peer_origin = [this](const std::string& origin) {
      return fleet_->ServedPage(origin);
    };
  } else if (const int released = hub_->lobby.CountReleased(); released > 0) {
    LogWarning(absl::StrCat(released, " rooms were being handed over, and stand still until this ",
                            "server is started with --redis and can ask whether they arrived"));
  }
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
  AddWebRoutes(router_, /*in_fleet=*/fleet_ != nullptr);
  AddMatchListRoute(router_, *hub_, fleet_.get(), admin_);
  AddResultsRoutes(router_, storage_ == nullptr ? nullptr : &storage_->results(), fleet_.get(),
                   *hub_, admin_);
  AddAdminRoutes(router_, *hub_, *shards_, admin_, [this] {
    // A second signal would cut the drain short.
    if (!hub_->lobby.draining()) RaiseStopSignal();
  });
  AddHealthRoutes(router_, *hub_, *shards_);
  AddHealthRoutes(internal_router_, *hub_, *shards_);
  AddMetricsRoute(config.metrics_listen.empty() ? router_ : internal_router_, *hub_, *shards_,
                  storage_.get(), fleet_.get(), KAKOMI_VERSION);
}

absl::Status Server::Listen(const Config& config) {
  const absl::StatusOr<HostPort> game =
      listeners_->Listen(PortKind::kGame, ParseHostPort(config.listen).value());
  KAKOMI_RETURN_IF_ERROR(game.status());
  ports_.game = *game;
  ports_.tls = tls_ != nullptr;
  if (!config.metrics_listen.empty()) {
    const absl::StatusOr<HostPort> metrics = listeners_->Listen(
        PortKind::kInternal, ParseHostPort(config.metrics_listen).value(), &internal_router_);
    KAKOMI_RETURN_IF_ERROR(metrics.status());
    metrics_address_ = *metrics;
  }
  if (config.http != "none") KAKOMI_RETURN_IF_ERROR(ListenForWeb(config));
  if (fleet_ == nullptr) return absl::OkStatus();
  const absl::StatusOr<HostPort> peers = fleet_->Listen();
  KAKOMI_RETURN_IF_ERROR(peers.status());
  ports_.fleet = *peers;
  return AdvertisesByAgones(config) ? absl::OkStatus()
                                    : AdvertisementOf(config).CardFor(ports_).status();
}

absl::Status Server::ListenForWeb(const Config& config) {
  // Nobody asked for the default port, so it is no reason to fail.
  const bool by_default = config.http.empty();
  HostPort web{"127.0.0.1",
               ParseHostPort(config.listen)->port == 0 ? uint16_t{0} : kDefaultHttpPort};
  if (!by_default) web = ParseHostPort(config.http).value();
  absl::StatusOr<HostPort> http = listeners_->Listen(PortKind::kWeb, web, &router_);
  if (by_default && absl::IsAlreadyExists(http.status())) {
    http = listeners_->Listen(PortKind::kWeb, {web.host, 0}, &router_);
  }
  KAKOMI_RETURN_IF_ERROR(http.status());
  ports_.http = *http;
  return absl::OkStatus();
}

// Tells the fleet and Agones of the server, if it has them.
void Server::Introduce(const Config& config) {
  const auto join = [this, config](const AgonesAddress* address) {
    if (fleet_ == nullptr) return;
    const auto card = AdvertisementOf(config, address).CardFor(ports_);
    card.ok() ? fleet_->Join(*card) : LogError(std::string(card.status().message()));
  };
  if (!AdvertisesByAgones(config)) join(nullptr);
  const std::optional<uint16_t> sidecar = AgonesPortFromEnvironment().value();
  if (!sidecar) return;
  const auto vitals = [this] {
    return AgonesVitals{.healthy = !CheckPulses(*shards_),
                        .has_players = hub_->lobby.HasRoomToMiss(),
                        .draining = hub_->lobby.draining()};
  };
  agones_ = std::make_unique<AgonesAgent>(*sidecar, vitals,
                                          [join](const AgonesAddress& address) { join(&address); });
}

void Server::BeginDrain() {
  hub_->lobby.Drain();
  if (fleet_ != nullptr) fleet_->Drain();
}

// A match that nobody plays in, or that has not begun, is not worth waiting for.
bool Server::IsBusy() const {
  const std::vector<RunningMatch> matches = hub_->lobby.Matches();
  const auto is_played = [](const RunningMatch& match) {
    return match.summary.phase() != v1::PHASE_WAITING &&
           match.summary.players() > match.summary.bots();
  };
  return std::any_of(matches.begin(), matches.end(), is_played) ||
         (fleet_ != nullptr && fleet_->is_moving());
}

void Server::Reload() {
  if (tls_ == nullptr) return;
  const absl::Status loaded = tls_->Load();
  loaded.ok()
      ? LogInfo("the TLS certificate has been read again")
      : LogError(absl::StrCat("the former TLS certificate stays in use: ", loaded.message()));
}

}  // namespace kakomi
