kakomi_test(e2e
  LIBRARIES Kakomi::client Kakomi::match nlohmann_json::nlohmann_json
  PROGRAMS kakomi-server kakomi-sim kakomi-tool)
