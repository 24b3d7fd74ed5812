#pragma once

#include <boost/asio/basic_stream_socket.hpp>
#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>

#include <chrono>

namespace kakomi {

namespace asio = boost::asio;

// With the executor's own type, an operation skips the cost of a polymorphic one.
using IoExecutor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, IoExecutor>;
using Timer = asio::basic_waitable_timer<std::chrono::steady_clock,
                                         asio::wait_traits<std::chrono::steady_clock>, IoExecutor>;
using IoError = boost::system::error_code;

// Takes over a connected descriptor. Asio uses the address family only to open sockets, so any will
// do. If it fails, the socket is closed and its first operation says so.
inline Socket AdoptSocket(asio::io_context& context, int descriptor) {
  Socket socket(context.get_executor());
  IoError error;
  socket.assign(asio::ip::tcp::v4(), descriptor, error);
  if (error) ::close(descriptor);
  return socket;
}

}  // namespace kakomi
