# `cpack --config build/CPackConfig.cmake` makes kakomi and libkakomi-dev in build/deb.

# These belong to the system, not to a prefix, so `cmake --install` leaves them out.
install(FILES packaging/server.toml DESTINATION /etc/kakomi COMPONENT service EXCLUDE_FROM_ALL)
install(FILES packaging/kakomi.service DESTINATION /lib/systemd/system
        COMPONENT service EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libkakomi-dev RENAME copyright
        COMPONENT libraries_copyright EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME kakomi)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "multiplayer server for territory games")
set(CPACK_PACKAGE_CONTACT "The Kakomi authors" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/deb)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_COMPONENT_PROGRAMS_GROUP server)
set(CPACK_COMPONENT_SERVICE_GROUP server)
set(CPACK_DEBIAN_SERVER_PACKAGE_NAME kakomi)
set(CPACK_DEBIAN_SERVER_PACKAGE_SECTION net)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
    "The server with its browser game and systemd service, the terminal client and
load generator, and the tools for maps, bots and replays.")
set(CPACK_DEBIAN_SERVER_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/packaging/)

set(CPACK_COMPONENT_LIBRARIES_GROUP dev)
set(CPACK_COMPONENT_LIBRARIES_COPYRIGHT_GROUP dev)
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libkakomi-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION
    "Static libraries, headers and the CMake package, for games that link the rules,
the navigation or the client, and for servers with rules of their own.")
file(READ packages.txt package_list)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages.txt)
string(REGEX MATCH "\\[build\\][^[]*" build_section "${package_list}")
string(REGEX MATCHALL "[^\n]+-dev" dev_packages "${build_section}")
list(APPEND dev_packages pkgconf)
list(JOIN dev_packages ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)

include(CPack)
