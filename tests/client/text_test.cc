#include <gmock/gmock.h>

#include "kakomi/client/printable.h"
#include "kakomi/client/server_address.h"

namespace kakomi::client {
namespace {

std::string Parsed(const std::string& text) {
  const absl::StatusOr<ServerAddress> address = ParseServerAddress(text);
  if (!address.ok()) return std::string(address.status().message());
  return (address->tls ? "tls " : "") + address->HostAndPort() + address->path;
}

TEST(ServerAddress, TakesEveryForm) {
  EXPECT_EQ(Parsed("localhost:7777"), "localhost:7777");
  EXPECT_EQ(Parsed("tcp://[::1]:7777/"), "[::1]:7777");
  EXPECT_EQ(Parsed("TLS://example.com:7777"), "tls example.com:7777");
  EXPECT_EQ(Parsed("ws://example.com"), "example.com:80/ws");
  EXPECT_EQ(Parsed("wss://[::1]/"), "tls [::1]:443/ws");
  EXPECT_EQ(Parsed("wss://example.com:8443/game/ws"), "tls example.com:8443/game/ws");
}

TEST(ServerAddress, NamesWhatIsWrong) {
  for (const auto& [text, cause] : {std::pair("example.com", "needs a port"),
                                    {"example.com:0", "needs a port"},
                                    {"example.com:65536", "needs a port"},
                                    {"ws://example.com:", "needs a port"},
                                    {":7777", "lacks a host"},
                                    {"", "lacks a host"},
                                    {"::1:7777", "brackets"},
                                    {"[::1:7777", "closing bracket"},
                                    {"http://example.com:80", "ws://"},
                                    {"example.com:7777/ws", "has a path"},
                                    {"ws://a/b\r\nCookie: c", "has a space"}}) {
    EXPECT_THAT(Parsed(text), ::testing::HasSubstr(cause));
  }
}

TEST(Printable, KeepsTextAndReplacesWhatCouldControlATerminal) {
  EXPECT_EQ(Printable("Zoë 囲み 🙂"), "Zoë 囲み 🙂");
  EXPECT_EQ(Printable("a\x1b[2J\r\n\x7f"), "a�[2J���");
  EXPECT_EQ(Printable("\xc2\x9b"
                      "31m"),
            "�31m");
  EXPECT_EQ(Printable("\xe2\x80\xae"
                      "abc"),
            "�abc");
  EXPECT_EQ(Printable("\xc0\x9b"
                      "a\xe3"
                      "b\xed\xa0\x80\xf0"),
            "��a�b����");
}

}  // namespace
}  // namespace kakomi::client
