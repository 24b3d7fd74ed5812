option(KAKOMI_WEB "Embed the browser client (needs Node.js and npm)" ON)

if(NOT KAKOMI_WEB)
  file(CONFIGURE OUTPUT no_assets.cc CONTENT [[
#include "kakomi/web/assets.h"
std::span<const kakomi::WebAsset> kakomi::WebAssets() { return {}; }
]])
  kakomi_library(web SOURCES ${CMAKE_CURRENT_BINARY_DIR}/no_assets.cc)
  return()
endif()

find_program(KAKOMI_NODE NAMES node nodejs)
find_program(KAKOMI_NPM npm)
if(NOT KAKOMI_NODE OR NOT KAKOMI_NPM)
  message(FATAL_ERROR "The browser client needs Node.js 18 or later and npm. "
                      "Install them, or configure with -DKAKOMI_WEB=OFF.")
endif()

# The page is built in a copy, so that the source tree stays clean and build trees never collide.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(copy ${CMAKE_CURRENT_BINARY_DIR}/copy)
file(MAKE_DIRECTORY ${copy}/client)

add_custom_command(
  OUTPUT installed.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/package.json ${here}/package-lock.json .
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/client/package.json client
  COMMAND ${KAKOMI_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
          --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ../installed.stamp
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${copy}
  COMMENT "Installing the browser client's packages"
  VERBATIM)

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS page/* scripts/*.js ${PROJECT_SOURCE_DIR}/proto/*.proto)
file(GLOB client_sources CONFIGURE_DEPENDS client/src/*.ts)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -E rm -rf page scripts client/src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${here}/page page
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${here}/scripts scripts
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${here}/client/src client/src
  COMMAND ${CMAKE_COMMAND} -E copy ${here}/tsconfig.json .
  COMMAND ${KAKOMI_NODE} scripts/generate.js ${PROJECT_SOURCE_DIR}/proto
          $<TARGET_FILE:protobuf::protoc>
  COMMAND ${KAKOMI_NODE} scripts/build.js
  COMMAND ${KAKOMI_NODE} scripts/embed.js ../assets.cc
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/installed.stamp tsconfig.json ${inputs} ${client_sources}
  WORKING_DIRECTORY ${copy}
  COMMENT "Bundling the browser client"
  VERBATIM)

kakomi_library(web SOURCES ${CMAKE_CURRENT_BINARY_DIR}/assets.cc)
