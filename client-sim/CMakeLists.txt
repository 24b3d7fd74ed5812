add_subdirectory(client)
add_subdirectory(load)
add_subdirectory(play)
add_subdirectory(cli)
