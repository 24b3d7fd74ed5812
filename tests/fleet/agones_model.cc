#include "tests/fleet/agones_model.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace kakomi::testing {
namespace {

// The gateway's errors carry a gRPC code.
AgonesReply AgonesRefusal(int status, int code, const std::string& message) {
  return {status,
          absl::StrCat(R"({"code":)", code, R"(,"message":")", message, R"(","details":[]})")};
}

}  // namespace

void AgonesModel::AdvanceTo(Instant now) {
  now_ = now;
  for (Instant due; (due = std::min(queued_due_, ready_due_)) <= now;) {
    const bool is_request = due == queued_due_;
    (is_request ? queued_due_ : ready_due_) = kNever;
    if (being_deleted_ || state_ == "Shutdown" || state_ == "Unhealthy") continue;
    Enter(is_request ? queued_state_ : "Ready", due);
  }
  if (sidecar_is_up() && now - silent_since_ > kLongestSilence) Enqueue("Unhealthy");
}

void AgonesModel::StartSidecar() {
  StopSidecar();
  silent_since_ = now_;
}

void AgonesModel::StopSidecar() {
  queued_state_.clear();
  queued_due_ = silent_since_ = kNever;
}

AgonesReply AgonesModel::Answer(const AgonesRequest& request) {
  AgonesReply reply = Route(request);
  const std::string call = request.method + " " + request.path;
  if (reply.status != 200) {
    calls_.push_back(absl::StrCat(call, ": ", reply.status));
  } else if (request.path != "/health" && request.path != "/gameserver") {
    calls_.push_back(call);
  }
  return reply;
}

AgonesReply AgonesModel::Route(const AgonesRequest& request) {
  static const std::map<std::string, std::string> kStateByPath = {
      {"/ready", "RequestReady"}, {"/allocate", "Allocated"}, {"/shutdown", "Shutdown"}};
  const bool is_ping = request.path == "/health";
  const bool is_read = request.path == "/gameserver";
  if (is_ping && request.body.empty()) return {400, ""};
  if (!is_ping && !is_read && !kStateByPath.contains(request.path)) {
    return AgonesRefusal(404, 5, "Not Found");
  }
  if (request.method != (is_read ? "GET" : "POST")) {
    return AgonesRefusal(501, 12, "Method Not Allowed");
  }
  if (is_read) return {200, Describe()};
  if (!request.body.empty() && !nlohmann::json::parse(request.body, nullptr, false).is_object()) {
    return AgonesRefusal(400, 3, "the body is not a JSON object");
  }
  if (is_ping) {
    ++health_pings_;
    silent_since_ = now_;
  } else {
    Enqueue(kStateByPath.at(request.path));  // In any state: a refusal is silent, and comes later.
  }
  return {200, "{}"};
}

// There is one slot, so a request replaces one that waits.
void AgonesModel::Enqueue(const std::string& state) {
  if (queued_state_ != "Unhealthy") queued_state_ = state;
  queued_due_ = std::min(queued_due_, now_ + delay_);
}

void AgonesModel::Enter(const std::string& state, Instant when) {
  state_ = state;
  ready_due_ = state == "RequestReady" ? when + delay_ : kNever;
  if (state == "Scheduled" || state == "Ready") has_address_ = true;
  if (state == "Allocated") ++allocations_;
}

void AgonesModel::Unschedule() {
  Enter("Starting", now_);
  has_address_ = false;
}

void AgonesModel::Schedule() {
  if (state_ == "Starting") Enter("Scheduled", now_);
}

bool AgonesModel::Allocate(const std::string& selected_state) {
  if (being_deleted_ || state_ != selected_state) return false;
  Enter("Allocated", now_);
  return true;
}

std::string AgonesModel::Describe() const {
  using Json = nlohmann::json;
  Json annotations = Json::object();
  if (allocations_ > 0) {
    annotations["agones.dev/last-allocated"] =
        absl::StrFormat("2025-01-01T00:00:00.%09dZ", allocations_);
  }
  Json ports = Json::array();
  if (has_address_) {
    ports.push_back({{"name", "game"}, {"port", kGamePort}});
    ports.push_back({{"name", "http"}, {"port", kHttpPort}});
  }
  const Json meta = {{"name", "kakomi-x7k2p"},
                     {"namespace", "default"},
                     {"deletion_timestamp", being_deleted_ ? "1735689600" : "0"},
                     {"annotations", annotations},
                     {"labels", Json::object()}};
  const Json status = {{"state", state_},
                       {"address", has_address_ ? kHost : ""},
                       {"ports", ports},
                       {"players", nullptr}};
  return Json{{"object_meta", meta}, {"status", status}}.dump();
}

}  // namespace kakomi::testing
