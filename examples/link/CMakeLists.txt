cmake_minimum_required(VERSION 3.25)
project(LinkKakomi LANGUAGES CXX)

find_package(Kakomi 0.1 REQUIRED)

add_executable(offline offline.cc)
target_link_libraries(offline PRIVATE Kakomi::rules Kakomi::nav)

add_executable(online online.cc)
target_link_libraries(online PRIVATE Kakomi::client)
