kakomi_test(bots LIBRARIES Kakomi::tool nlohmann_json::nlohmann_json PROGRAMS kakomi-tool)
