add_subdirectory(kit)
kakomi_test(e2e LIBRARIES e2e_kit PROGRAMS kakomi-server kakomi-sim kakomi-tool)
