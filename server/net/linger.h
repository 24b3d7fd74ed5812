#pragma once

#include "kakomi/net/asio.h"

namespace kakomi {

// Closes a socket so that its last message arrives. Closing one with unread input resets the
// connection, and the peer may lose what it had not read; so this first reads on for a moment.
void CloseGently(Socket socket);

}  // namespace kakomi
