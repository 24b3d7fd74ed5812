#pragma once

#include <absl/status/statusor.h>
#include <absl/strings/string_view.h>

#include <cstddef>
#include <string>

#include "kakomi/v1/wire.pb.h"

namespace kakomi {

inline constexpr size_t kPieceBytes = 16384;
// No message is longer once it is joined and inflated.
inline constexpr size_t kMaxJoinedMessageBytes = size_t{64} << 20;

// Appends a serialised ServerMessage as frames: one if it is short, and otherwise pieces, which are
// compressed if `deflate`.
void AppendInPieces(absl::string_view message, bool deflate, std::string& out);

// Parses what the server sends, and puts long messages together again.
class ServerMessageParser {
 public:
  // The message is good until the next call. It is null while pieces are missing.
  absl::StatusOr<const v1::ServerMessage*> Parse(absl::string_view frame);

 private:
  v1::ServerMessage message_;
  std::string joined_;
};

}  // namespace kakomi
