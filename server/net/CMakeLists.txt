kakomi_library(net PUBLIC Kakomi::match
               PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL Threads::Threads)
