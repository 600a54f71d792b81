# What `cmake --install` installs, and the packages that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS gcn-opt)
install(FILES docs/gcn-opt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES src/cli/completion.bash RENAME gcn-opt
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN gcn-opt.1 EXCLUDE)

install(TARGETS gcnopt_shared EXPORT gcnopt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gcnopt TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gcnopt)
install(EXPORT gcnopt FILE gcnopt-config.cmake NAMESPACE gcnopt:: DESTINATION ${package_folder})
write_basic_package_version_file(gcnopt-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gcnopt-config-version.cmake DESTINATION ${package_folder})

# The pkg-config file finds everything from its own place, so that a tarball works anywhere.
file(RELATIVE_PATH includedir_from_libdir
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(src/api/gcnopt.pc.in gcnopt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gcnopt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gcn-opt project")
set(CPACK_PACKAGE_DESCRIPTION "gcn-opt reads LLVM's AMDGPU Machine IR, runs peephole passes over it, and
prints MIR that llc can carry on compiling. This package has the program and
the C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22, lld-22, z3, graphviz")
include(CPack)
