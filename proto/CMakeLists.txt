file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kakomi/v1/*.proto)
set(out ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${out})

set(sources)
foreach(proto ${protos})
  string(REGEX REPLACE "\\.proto$" "" stem ${proto})
  add_custom_command(
    OUTPUT ${out}/${stem}.pb.cc ${out}/${stem}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} ${proto}
    DEPENDS ${proto}
    VERBATIM)
  list(APPEND sources ${out}/${stem}.pb.cc)
endforeach()

add_library(kakomi_proto STATIC ${sources})
add_library(Kakomi::proto ALIAS kakomi_proto)
set_target_properties(kakomi_proto PROPERTIES EXPORT_NAME proto UNITY_BUILD OFF)
target_compile_options(kakomi_proto PRIVATE -w)
target_include_directories(kakomi_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(kakomi_proto PUBLIC protobuf::libprotobuf)
