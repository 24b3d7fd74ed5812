# kakomi-tool is a library of its own, so that it builds without the network code.
add_subdirectory(tool)
add_subdirectory(exec)
add_subdirectory(server)
