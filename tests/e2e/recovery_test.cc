#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "tests/e2e/kit/harness.h"

namespace kakomi::testing {
namespace {

class RealRestart : public ::testing::TestWithParam<int> {};

TEST_P(RealRestart, APlayerGoesOnAndTheMatchLeavesOneResultAndAWholeReplay) {
  const TempDir folder;
  const std::vector<std::string> flags = {"--data-dir",        folder / "data",
                                          "--match-seconds=1", "--commit-deadline-ms=60000",
                                          "--tick-rate=30",    "--bots=4"};
  std::optional<TestServer> server(flags);
  RawClient before(server->game());
  v1::ClientMessage resume;
  resume.mutable_resume()->set_resume_token(before.Enter().resume_token());
  while (before.mirror().tick() < 20) before.Await(v1::ServerMessage::kDiff);
  server->Stop(GetParam());
  while (before.Next()) continue;

  server.emplace(flags);
  RawClient after(server->game());
  after.Send("hello { version: 1 }");
  after.Send(resume);
  after.Await(v1::ServerMessage::kSnapshot);
  const std::string match = before.mirror().match_id();
  EXPECT_EQ(after.mirror().match_id(), match);
  EXPECT_GT(after.mirror().tick(), before.mirror().tick());
  after.Await(v1::ServerMessage::kMatchEnd);

  server->Stop(GetParam());
  server.emplace(flags);
  nlohmann::json results;
  WaitUntil("the result is in the feed", [&] {
    results =
        nlohmann::json::parse(Fetch(server->http(), "GET /api/v1/results").body).at("results");
    return !results.empty();
  });
  ASSERT_EQ(results.size(), 1);
  WriteFile(folder / "download",
            Fetch(server->http(), "GET " + results[0].at("replay").get<std::string>()).body);
  const ProcessResult verified =
      RunProcess({"kakomi-tool", "replay", folder / "download", "--json"});
  ASSERT_EQ(verified.exit_code, 0) << verified.err;
  EXPECT_EQ(nlohmann::json::parse(verified.out).at("ticks"), after.mirror().tick());

  RawClient viewer(server->game());
  viewer.Enter("watch_replay { match_id: '" + match + "' }");
  viewer.Send("replay_control { seek_tick: 50 speed_percent: 800 }");
  viewer.Await(v1::ServerMessage::kMatchEnd);
  EXPECT_EQ(viewer.mirror().tick(), after.mirror().tick());
}

INSTANTIATE_TEST_SUITE_P(Signals, RealRestart, ::testing::Values(SIGKILL, SIGTERM));

TEST(DataFolder, ServesOneServerAtATime) {
  const TempDir folder;
  const TestServer first({"--data-dir", folder.path()});
  const ProcessResult second =
      RunProcess({"kakomi-server", "--listen=127.0.0.1:0", "--data-dir", folder.path()});
  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.err, ::testing::HasSubstr("another server is using"));
}

TEST(DataFolder, NoneStoresNothingAndTheRoutesSaySo) {
  const TestServer server({"--data-dir=none"});
  const HttpReply reply = Fetch(server.http(), "GET /api/v1/leaderboard");
  EXPECT_EQ(reply.status, 404);
  EXPECT_THAT(reply.body, ::testing::HasSubstr("keeps no results"));
}

}  // namespace
}  // namespace kakomi::testing
