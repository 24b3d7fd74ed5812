kakomi_library(load PUBLIC Kakomi::client PRIVATE Kakomi::exec Kakomi::match nlohmann_json::nlohmann_json
                                                  Threads::Threads)
