#include <gmock/gmock.h>

#include "kakomi/client/dialer.h"
#include "tests/client/stage.h"

namespace kakomi::client {
namespace {

TEST(Redirect, APlayerFollowsItsMatchAndComesBackThereAfterADrop) {
  Stage stage;
  stage.Run(seconds(1));
  stage.Redirect("peer");
  stage.Run(seconds(1));
  stage.Drop();
  stage.Run(seconds(1));
  EXPECT_EQ(stage.route(), "- peer peer");
  EXPECT_EQ(stage.client().stats().resumes, 2);
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
}

TEST(Redirect, BothServersAreTriedInTurnWhileNeitherAnswers) {
  Stage stage;
  stage.Run(seconds(1));
  stage.Redirect("peer");
  stage.Run(seconds(1));
  stage.Kill();
  stage.Run(seconds(5));
  EXPECT_THAT(stage.route(), ::testing::StartsWith("- peer peer - peer - peer"));
}

TEST(Redirect, ANewcomerWithNoPatienceStillTurnsBackFromADeadEndAndSaysThatItWasSent) {
  Stage stage({.round_trip = milliseconds(100)});
  stage.Run(milliseconds(60));
  stage.Redirect("nowhere");
  stage.Run(seconds(2));
  EXPECT_EQ(stage.route(), "- nowhere -");
  EXPECT_EQ(stage.client().state(), ClientState::kInRoom);
  EXPECT_EQ(stage.received().at(stage.received().size() - 2).hello().redirects(), 1);
}

TEST(Redirect, ANewcomerWhoIsSentInCirclesGivesUp) {
  Stage stage({.round_trip = milliseconds(100)});
  for (int i = 0; i < 10; ++i) {
    stage.Run(milliseconds(60));
    stage.Redirect("peer");
    stage.Run(milliseconds(55));
  }
  EXPECT_EQ(stage.route(), "- peer peer peer");
  EXPECT_EQ(stage.client().state(), ClientState::kStopped);
}

TEST(Redirect, KeepsTheKindOfConnectionAndNeverGivesUpTls) {
  v1::Redirect plain;
  plain.set_game("b:1");
  plain.set_websocket("ws://b:2/ws");
  EXPECT_EQ(Dialer::Create("a:1")->Redirected(plain)->address().port, 1);
  EXPECT_EQ(Dialer::Create("ws://a")->Redirected(plain)->address().port, 2);
  EXPECT_FALSE(Dialer::Create("tls://a:1")->Redirected(plain).ok());
  EXPECT_FALSE(Dialer::Create("wss://a")->Redirected(plain).ok());
  plain.set_game("tls://b:1");
  EXPECT_EQ(Dialer::Create("tls://a:1")->Redirected(plain)->address().host, "b");
}

}  // namespace
}  // namespace kakomi::client
