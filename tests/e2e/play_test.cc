#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <set>

#include "kakomi/map/built_in_maps.h"
#include "tests/e2e/kit/harness.h"

namespace kakomi::testing {
namespace {

using ::testing::HasSubstr;
using Message = v1::ServerMessage;

TEST(Play, BotsCaptureOnABuiltInMapAndStayInStep) {
  TestServer server(
      {"--map", BuiltInMapNames()[1], "--match-size=6", "--bots=4", "--tick-rate=30"});
  auto load = RunLoad(server.game(), {"--players=9", "--seconds=11"});
  EXPECT_EQ(load.at("exit_code"), 0);
  EXPECT_EQ(load.at("players_joined"), 9);
  EXPECT_EQ(load.at("desyncs"), 0);
  EXPECT_EQ(load.at("players_without_capture"), 0);
}

TEST(Play, NoTickIsSkippedAndAMatchLeadsToTheNext) {
  TestServer server({"--match-seconds=1", "--podium-seconds=0.1", "--bots=3", "--tick-rate=20"});
  RawClient client(server.game());
  const uint32_t seat = client.Enter().seat();
  const std::string first = client.mirror().match_id();

  // The mirror refuses a diff that does not follow the last.
  const v1::MatchEnd end = client.Await(Message::kMatchEnd).match_end();
  EXPECT_EQ(client.mirror().tick(), 3 * 20 + 20);
  EXPECT_EQ(end.match_id(), first);
  EXPECT_EQ(end.standings_size(), 3);
  client.Await(Message::kSnapshot);
  EXPECT_NE(client.mirror().match_id(), first);
  EXPECT_EQ(client.mirror().FindPlayer(seat)->profile.name(), "Ada");
}

TEST(Play, JoinsAtOnceFillExactlyTheFreeSeats) {
  TestServer server({"--match-size=5", "--max-rooms=8"});
  std::vector<std::unique_ptr<RawClient>> clients;
  clients.reserve(40);
  for (int i = 0; i < 40; ++i) clients.push_back(std::make_unique<RawClient>(server.game()));
  for (const auto& client : clients) client->Send("hello { version: 1 }");
  for (const auto& client : clients) client->Send(R"(join { name: "Ada" })");
  std::set<std::pair<std::string, uint32_t>> seats;
  for (const auto& client : clients) {
    const uint32_t seat = client->Await(Message::kJoined).joined().seat();
    client->Await(Message::kSnapshot);
    EXPECT_LE(seat, 5);
    seats.emplace(client->mirror().match_id(), seat);
  }
  EXPECT_EQ(seats.size(), 40);

  RawClient late(server.game());
  late.Send("hello { version: 1 }");
  late.Send(R"(join { name: "Late" })");
  EXPECT_EQ(late.AwaitError().code(), v1::ERROR_CODE_SERVER_FULL);
}

TEST(Play, ACrowdPlaysInWindowsAcrossShards) {
  TestServer server({"--match-size=100", "--map=300x300", "--bots=80"});
  auto load = RunLoad(server.game(), {"--players=20", "--seconds=5"});
  EXPECT_EQ(load.at("exit_code"), 0);
  EXPECT_GT(load.at("ticks_received"), 0);
  EXPECT_EQ(load.at("desyncs"), 0);
}

TEST(Play, DroppedPlayersGetTheirSeatsBack) {
  TestServer server({"--match-size=4", "--tick-rate=20"});
  auto load = RunLoad(server.game(), {"--players=12", "--seconds=4", "--drop-every=1"});
  EXPECT_EQ(load.at("exit_code"), 0);
  EXPECT_GE(load.at("resumes"), 12);
  EXPECT_EQ(load.at("players_lost"), 0);
}

TEST(Play, AStoppingServerTellsItsPlayers) {
  TestServer server;
  RawClient client(server.game());
  client.Enter();
  EXPECT_EQ(server.Stop(SIGTERM).exit_code, 0);
  EXPECT_EQ(client.AwaitError().code(), v1::ERROR_CODE_SHUTTING_DOWN);
}

void ExpectOneLine(const std::vector<std::string>& flags, int exit_code, const std::string& cause) {
  std::vector<std::string> command = {"kakomi-server", "--listen=127.0.0.1:0"};
  command.insert(command.end(), flags.begin(), flags.end());
  const ProcessResult result = RunProcess(command);
  EXPECT_EQ(result.exit_code, exit_code) << result.err;
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
}

TEST(StartUp, EveryProgramHasHelpAndAVersion) {
  for (const std::string program : {"kakomi-server", "kakomi-sim", "kakomi-tool"}) {
    for (const char* flag : {"--help", "--version"}) {
      const ProcessResult result = RunProcess({program, flag});
      EXPECT_EQ(result.exit_code, 0) << program << " " << flag << ": " << result.err;
      EXPECT_THAT(result.out, HasSubstr(program));
    }
  }
}

TEST(StartUp, EachMistakeGetsOneClearLine) {
  const TestServer other;
  const TempDir folder;
  WriteFile(folder / "broken.map", "0 0 0 100 0\n0 100 0 oops 100\n");
  ExpectOneLine({"--listen", other.game()}, 1, "Address already in use");
  ExpectOneLine({"--http", other.http()}, 1, "Address already in use");
  ExpectOneLine({"--listen=7777"}, 2, "HOST:PORT");
  ExpectOneLine({"--tick-rate=121"}, 2, "--tick-rate must be a whole number from 1 to 120");
  ExpectOneLine({"--frobnicate"}, 2, "--frobnicate");
  ExpectOneLine({"--rules=go"}, 2, "choose from loop");
  ExpectOneLine({"--map", folder / "broken.map"}, 1, "broken.map:2");
  ExpectOneLine({"--map=nowhere"}, 1, "nowhere");
  ExpectOneLine({"--tls-cert=a.pem"}, 2, "--tls-key");
}

}  // namespace
}  // namespace kakomi::testing
