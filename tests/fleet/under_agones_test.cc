#include <absl/cleanup/cleanup.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>

#include "tests/e2e/kit/harness.h"
#include "tests/fleet/agones_mock.h"

namespace kakomi::testing {
namespace {

TestServer StartUnderAgones(const AgonesMock& sidecar, const std::vector<std::string>& flags) {
  setenv("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port()).c_str(), 1);
  const absl::Cleanup restore = [] { unsetenv("AGONES_SDK_HTTP_PORT"); };
  return TestServer(flags);
}

TEST(AgonesServer, ItIsReadyThenAllocatedAndPingsThroughItsDrain) {
  AgonesMock sidecar;
  TestServer server = StartUnderAgones(sidecar, {"--drain-seconds=60"});
  EXPECT_EQ(Fetch(server.http(), "GET /healthz").status, 200);
  sidecar.Start();
  WaitUntil("it is ready", [&] { return sidecar.state() == "Ready"; });

  RawClient player(server.game());
  player.Enter();
  WaitUntil("it is allocated", [&] { return sidecar.state() == "Allocated"; });

  server.process().Signal(SIGTERM);
  WaitUntil("it drains", [&] { return Fetch(server.http(), "GET /readyz").status == 503; });
  const int pings = sidecar.health_pings();
  WaitUntil("it pings again", [&] { return sidecar.health_pings() > pings; });
  EXPECT_EQ(sidecar.state(), "Allocated");

  player.Send("leave {}");
  const ProcessResult result = server.process().Wait();
  EXPECT_EQ(result.exit_code, 0) << result.err;
  WaitUntil("it is shut down", [&] { return sidecar.state() == "Shutdown"; });
  EXPECT_THAT(sidecar.calls(),
              ::testing::ElementsAre("POST /ready", "POST /allocate", "POST /shutdown"));
}

TEST(AgonesServer, APlayerWhoComesBeforeTheSidecarKeepsItOutOfThePool) {
  AgonesMock sidecar;
  TestServer server = StartUnderAgones(sidecar, {});
  RawClient player(server.game());
  player.Enter();
  sidecar.Start();
  WaitUntil("it is allocated", [&] { return sidecar.state() == "Allocated"; });
  EXPECT_EQ(server.Stop(SIGTERM).exit_code, 0);
  EXPECT_THAT(sidecar.calls(), ::testing::ElementsAre("POST /allocate", "POST /shutdown"));
}

}  // namespace
}  // namespace kakomi::testing
