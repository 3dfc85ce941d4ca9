# Builds Carom's C library with cargo, for add_subdirectory, FetchContent and installing. See docs/c-api.md.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(carom VERSION ${version} DESCRIPTION "Deterministic 2D collision for games" LANGUAGES C)

option(CAROM_NET "Include the network client" OFF)
option(CAROM_MAPS "Include the Tiled and LDtk readers; baked levels load without them" ON)
option(CAROM_SMALL "Optimise for size, at some cost in speed" OFF)
option(CAROM_EXAMPLES "Build the example games, which need SDL2" OFF)
option(CAROM_INSTALL "Install the libraries, headers and package files" ${PROJECT_IS_TOP_LEVEL})
set(CAROM_CARGO_PROFILE sdk CACHE STRING "The cargo profile to build with, unless CAROM_SMALL is on")
set(CAROM_RUST_TARGET "" CACHE STRING "Rust's name for the target, if it is not that of the default toolchain")
set(CAROM_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

include(ffi/cmake/build.cmake)
if(CAROM_INSTALL)
    include(ffi/cmake/install.cmake)
endif()
if(CAROM_EXAMPLES)
    add_subdirectory(clients/c)
    add_subdirectory(clients/cpp)
endif()
