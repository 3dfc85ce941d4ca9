# Installs the libraries, the headers, and package files that still work if the prefix is moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(FILES ${libraries} DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ffi/include/carom.h ffi/include/carom.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package "${PROJECT_BINARY_DIR}/package")
file(RELATIVE_PATH library_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

set(scope "")
set(library_dir "\${CMAKE_CURRENT_LIST_DIR}/../..")
set(include_dir "${library_dir}/${library_to_include}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake.in" "${package}/carom-config.cmake" @ONLY)
write_basic_package_version_file("${package}/carom-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/carom-config.cmake" "${package}/carom-config-version.cmake"
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/carom)

list(JOIN system_libraries " " private_libs)
list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE cflags)
set(libs "-L\${libdir} -Wl,-rpath,\${libdir} -lcarom")
configure_file("${CMAKE_CURRENT_LIST_DIR}/carom.pc.in" "${package}/carom.pc" @ONLY)
set(libs "\${libdir}/${static_name} ${private_libs}")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    string(APPEND libs " -Wl,--gc-sections")
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/carom.pc.in" "${package}/carom-static.pc" @ONLY)
install(FILES "${package}/carom.pc" "${package}/carom-static.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
