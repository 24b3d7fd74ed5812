kakomi_library(cli PRIVATE Kakomi::load Kakomi::play CLI11::CLI11)
set_source_files_properties(run_sim.cc PROPERTIES COMPILE_DEFINITIONS
                            KAKOMI_VERSION="${PROJECT_VERSION}")

add_executable(kakomi-sim sim_main.cc)
target_link_libraries(kakomi-sim PRIVATE Kakomi::cli)
