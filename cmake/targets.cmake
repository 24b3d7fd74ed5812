# kakomi_library(NAME [SOURCES file...] [PUBLIC target...] [PRIVATE target...])
#
# Makes the current folder's sources, less any *_main.cc, into the library Kakomi::NAME. Its headers
# are included as "kakomi/NAME/x.h", here as when installed. SOURCES adds generated files.
function(kakomi_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "_main\\.cc$")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/kakomi)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/kakomi/${name} SYMBOLIC)
  if(NOT sources)
    file(CONFIGURE OUTPUT empty.cc CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
  endif()

  add_library(kakomi_${name} STATIC ${sources} ${arg_SOURCES})
  add_library(Kakomi::${name} ALIAS kakomi_${name})
  set_target_properties(kakomi_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(kakomi_${name} PUBLIC cxx_std_20)
  target_include_directories(kakomi_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_link_libraries(kakomi_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY KAKOMI_LIBRARIES ${name})
endfunction()
