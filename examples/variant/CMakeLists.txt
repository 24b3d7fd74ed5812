cmake_minimum_required(VERSION 3.25)
project(Wilt LANGUAGES CXX)

find_package(Kakomi 0.1 REQUIRED)

add_library(wilt_rules STATIC wilt_rules.cc)
target_link_libraries(wilt_rules PUBLIC Kakomi::rules)

add_executable(wilt-server server_main.cc)
target_link_libraries(wilt-server PRIVATE wilt_rules Kakomi::server)

add_executable(wilt-tool tool_main.cc)
target_link_libraries(wilt-tool PRIVATE wilt_rules Kakomi::tool)
