add_executable(send_floor EXCLUDE_FROM_ALL send_floor.cc)
add_dependencies(benchmarks send_floor)
