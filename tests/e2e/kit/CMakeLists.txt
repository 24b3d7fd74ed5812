file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(e2e_kit STATIC ${sources})
target_compile_options(e2e_kit PRIVATE -O0)
target_link_libraries(e2e_kit PUBLIC GTest::gtest Kakomi::client Kakomi::fleet
                                     nlohmann_json::nlohmann_json test_support)
