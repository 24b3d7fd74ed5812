kakomi_test(sync LIBRARIES sim_kit nlohmann_json::nlohmann_json)
