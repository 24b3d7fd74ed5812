kakomi_library(net
  PUBLIC Kakomi::match
  PRIVATE absl::any_invocable Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL Threads::Threads)
