kakomi_library(exec PUBLIC Kakomi::bots PRIVATE nlohmann_json::nlohmann_json)
# For the arena's exec: bots.
target_link_libraries(kakomi_tool PUBLIC Kakomi::exec)
