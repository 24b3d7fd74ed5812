#include <gmock/gmock.h>

#include <set>

#include "tests/client/stage.h"

namespace kakomi::client {
namespace {

using ::testing::HasSubstr;
using Sent = v1::ClientMessage;

TEST(Session, JoinsAndMirrorsTheMatchHoweverTheBytesAreSplit) {
  Stage stage({.split_bytes = true});
  stage.Run(seconds(1));
  stage.client().Turn(Direction::kUp, stage.now());
  stage.Run(seconds(1));
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
  EXPECT_EQ(stage.client().self()->profile.name(), "Ada");
  EXPECT_EQ(stage.client().mirror().tick(), stage.match().tick());
  EXPECT_EQ(stage.client().mirror().Hash(), stage.match().Hash());
  EXPECT_EQ(stage.client().stats().ticks_received, 20);
}

TEST(Session, ClientsShareOneCopyOfAMap) {
  Stage first;
  Stage second;
  Stage other({.map = {32, 32}});
  for (Stage* stage : {&first, &second, &other}) stage->Run(seconds(1));
  EXPECT_EQ(first.client().mirror().info().arena, second.client().mirror().info().arena);
  EXPECT_EQ(other.client().mirror().info().arena->size().width, 32);
}

TEST(Session, AsksForOneSnapshotAfterADesync) {
  Stage stage({.round_trip = milliseconds(400)});
  stage.Run(seconds(2));
  stage.SpoilNextHash();
  stage.Run(seconds(2));
  EXPECT_EQ(stage.client().stats().desyncs, 1);
  EXPECT_EQ(stage.CountReceived(Sent::kSnapshotRequest), 1);
  EXPECT_TRUE(stage.client().mirror().in_step());
}

TEST(Session, PingsOnlyWhenOtherwiseSilent) {
  Stage stage;
  for (int i = 0; i < 10; ++i) {
    stage.Run(seconds(1));
    stage.client().Turn(kDirections[i % 4], stage.now());
  }
  EXPECT_EQ(stage.CountReceived(Sent::kPing), 0);
  stage.Run(seconds(7));
  EXPECT_EQ(stage.CountReceived(Sent::kPing), 3);
}

TEST(Session, GivesUpASilentConnectionAfterThreeHeartbeats) {
  Stage stage;
  stage.Run(seconds(1));
  stage.SetMute(true);
  stage.Run(milliseconds(5900));
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
  stage.Run(milliseconds(110));
  EXPECT_EQ(stage.client().state(), ClientState::kReconnecting);
  stage.SetMute(false);
  stage.Run(seconds(1));
  EXPECT_EQ(stage.client().stats().resumes, 1);
  EXPECT_EQ(stage.received().back().resume().resume_token(), "secret");
}

TEST(Session, OutlastsARestartAndFindsTheMatchPaused) {
  Stage stage;
  stage.Run(seconds(2));
  const v1::MatchState saved = stage.match().Save();
  stage.Kill();
  stage.Run(seconds(45));
  EXPECT_EQ(stage.client().state(), ClientState::kReconnecting);
  stage.Restart(saved);
  stage.Run(seconds(3));
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
  EXPECT_EQ(stage.client().mirror().status().phase(), v1::PHASE_PAUSED);
  EXPECT_EQ(stage.client().stats().ticks_taken_back, 0);
  EXPECT_EQ(stage.client().stats().ticks_missed, 0);
}

TEST(Session, CountsTicksTakenBackEvenIfPausedTicksHideThem) {
  Scene scene;
  scene.settings.set_match_seconds(60);
  Stage stage(scene);
  stage.Run(seconds(2));
  const v1::MatchState saved = stage.match().Save();
  stage.Run(milliseconds(300));
  stage.Kill();
  stage.Refuse(v1::ERROR_CODE_SHUTTING_DOWN);
  stage.Restart(saved);
  stage.Run(seconds(2));
  stage.Refuse(std::nullopt);
  stage.Run(seconds(2));
  EXPECT_EQ(stage.client().stats().ticks_taken_back, 3);
}

TEST(Session, BacksOffWithJitterAndInTheEndGivesUp) {
  std::set<Time> first_retries;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    Scene scene;
    scene.options.seed = seed;
    Stage stage(scene);
    stage.Run(seconds(1));
    stage.Kill();
    stage.Run(seconds(65));
    const std::vector<Time>& dials = stage.dials();
    first_retries.insert(dials[1]);
    EXPECT_LE(dials[2] - dials[1], milliseconds(200));
    EXPECT_GE(dials[10] - dials[9], milliseconds(750));
    EXPECT_LE(dials[10] - dials[9], milliseconds(1500));
    EXPECT_TRUE(absl::IsUnavailable(stage.client().outcome()));
    EXPECT_EQ(stage.client().next_deadline(), kNever);
  }
  EXPECT_EQ(first_retries.size(), 5);
}

TEST(Session, StopsWhenItsSeatIsGone) {
  Stage stage;
  stage.Run(seconds(1));
  stage.Refuse(v1::ERROR_CODE_SEAT_GONE);
  stage.Drop();
  stage.Run(seconds(5));
  EXPECT_EQ(stage.client().error_code(), v1::ERROR_CODE_SEAT_GONE);
  EXPECT_EQ(stage.dials().size(), 2);
}

TEST(Session, EachErrorHasItsConsequence) {
  struct Case {
    v1::ErrorCode code;
    bool fatal;
    ClientState state;
    uint64_t joins;
    uint64_t resumes;
  };
  for (const Case& expected : {Case{v1::ERROR_CODE_NOT_HOST, false, ClientState::kInRoom, 1, 0},
                               {v1::ERROR_CODE_TIMEOUT, true, ClientState::kInRoom, 1, 1},
                               {v1::ERROR_CODE_SHUTTING_DOWN, true, ClientState::kInRoom, 1, 1},
                               {v1::ERROR_CODE_ROOM_CLOSED, false, ClientState::kInRoom, 2, 0},
                               {v1::ERROR_CODE_REPLACED, true, ClientState::kStopped, 1, 0},
                               {v1::ERROR_CODE_KICKED, true, ClientState::kStopped, 1, 0},
                               {v1::ERROR_CODE_IDLE, false, ClientState::kStopped, 1, 0}}) {
    SCOPED_TRACE(v1::ErrorCode_Name(expected.code));
    Stage stage;
    stage.Run(seconds(1));
    stage.SendError(expected.code, expected.fatal);
    stage.Run(seconds(1));
    EXPECT_EQ(stage.client().state(), expected.state);
    EXPECT_EQ(stage.client().stats().joins, expected.joins);
    EXPECT_EQ(stage.client().stats().resumes, expected.resumes);
  }
}

TEST(Session, RetriesAFullServerOnlyIfPatient) {
  for (const bool patient : {false, true}) {
    Scene scene;
    scene.options.join_patience = seconds(patient ? 5 : 0);
    Stage stage(scene);
    stage.Refuse(v1::ERROR_CODE_SERVER_FULL);
    stage.Run(seconds(2));
    stage.Refuse(std::nullopt);
    stage.Run(seconds(2));
    EXPECT_EQ(stage.client().stats().joins, patient ? 1 : 0);
    EXPECT_EQ(stage.client().outcome().message(),
              patient ? "" : "Because of ERROR_CODE_SERVER_FULL.");
  }
}

TEST(Session, StopsIfTheServerNeverAnswers) {
  Stage stage;
  stage.SetMute(true);
  stage.Run(seconds(11));
  EXPECT_THAT(std::string(stage.client().outcome().message()), HasSubstr("did not answer"));
}

TEST(Session, StopsOnAnotherProtocol) {
  Stage stage;
  stage.Run(seconds(1));
  stage.SendBytes("HTTP/1.1 400 Bad Request\r\n" + std::string(100, '\xff'));
  stage.Run(seconds(1));
  EXPECT_THAT(std::string(stage.client().outcome().message()), HasSubstr("not a Kakomi message"));
}

TEST(Session, ASpectatorAsksAgainAfterADrop) {
  Scene scene;
  scene.options.request.mutable_spectate();
  Stage stage(scene);
  stage.Run(seconds(1));
  stage.Drop();
  stage.Run(seconds(1));
  EXPECT_EQ(stage.CountReceived(Sent::kSpectate), 2);
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
  EXPECT_FALSE(stage.client().can_turn());
}

TEST(Session, LeavesWhetherOrNotTheServerAnswers) {
  for (const bool mute : {false, true}) {
    Stage stage;
    stage.Run(seconds(1));
    stage.SetMute(mute);
    stage.client().Leave(stage.now());
    stage.Run(seconds(3));
    EXPECT_EQ(stage.CountReceived(Sent::kLeave), 1);
    EXPECT_EQ(stage.client().state(), ClientState::kStopped);
    EXPECT_TRUE(stage.client().outcome().ok());
  }
}

TEST(Session, CountsTicksThatAreLateOrSkipped) {
  Stage stage;
  stage.Run(seconds(1));
  stage.Stall(milliseconds(350));
  stage.Run(seconds(1));
  EXPECT_EQ(stage.client().stats().ticks_missed, 0);
  stage.Stall(milliseconds(650));
  stage.Run(seconds(1));
  EXPECT_EQ(stage.client().stats().ticks_missed, 3);

  stage.SetMute(true);
  stage.Run(seconds(1));
  stage.SetMute(false);
  stage.SendSnapshot();
  stage.Run(seconds(1));
  EXPECT_EQ(stage.client().stats().ticks_missed, 13);
  EXPECT_EQ(stage.client().stats().desyncs, 0);
}

}  // namespace
}  // namespace kakomi::client
