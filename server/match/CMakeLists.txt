kakomi_library(match PUBLIC Kakomi::bots absl::flat_hash_map PRIVATE OpenSSL::Crypto spdlog::spdlog)
