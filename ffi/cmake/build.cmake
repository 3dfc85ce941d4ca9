# Runs cargo, and gives its libraries to the targets of carom-targets.cmake.in.
find_program(CAROM_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" DOC "From https://rustup.rs" REQUIRED)

set(static_name ${CMAKE_STATIC_LIBRARY_PREFIX}carom${CMAKE_STATIC_LIBRARY_SUFFIX})
set(shared_name ${CMAKE_SHARED_LIBRARY_PREFIX}carom${CMAKE_SHARED_LIBRARY_SUFFIX})
if(WIN32)
    # MinGW would put "lib" before it, and cargo does not.
    set(shared_name carom.dll)
endif()
# A later release only adds to the interface, so the number in the name stays.
set(loaded_name ${shared_name})
set(import_name "")
set(rustc_flags "")
if(WIN32)
    set(import_name ${CMAKE_STATIC_LIBRARY_PREFIX}carom.dll${CMAKE_STATIC_LIBRARY_SUFFIX})
    set(system_libraries advapi32 bcrypt crypt32 dbghelp ntdll userenv ws2_32)
    if(MINGW)
        # They go into the pkg-config files too.
        list(TRANSFORM system_libraries PREPEND -l)
    endif()
elseif(APPLE)
    set(rustc_flags -Clink-arg=-Wl,-install_name,@rpath/${shared_name})
    set(system_libraries "-framework Security" "-framework CoreFoundation")
else()
    set(loaded_name ${shared_name}.1)
    set(rustc_flags -Clink-arg=-Wl,-soname,${loaded_name})
    set(system_libraries -lpthread -ldl -lm)
endif()

set(features "")
set(definitions "")
if(CAROM_NET)
    set(features --features net)
    set(definitions CAROM_NET)
endif()

if(NOT CAROM_MAPS)
    list(APPEND rustc_flags --cfg carom_no_maps)
endif()

set(profile ${CAROM_CARGO_PROFILE})
if(CAROM_SMALL)
    set(profile small)
endif()

string(REGEX REPLACE "^dev$" debug built "${profile}")
set(target "")
if(CAROM_RUST_TARGET)
    set(target --target ${CAROM_RUST_TARGET})
    set(built "${CAROM_RUST_TARGET}/${built}")
endif()
set(built "${CAROM_CARGO_TARGET_DIR}/${built}")
set(library_dir "${PROJECT_BINARY_DIR}/lib")
set(include_dir "${PROJECT_SOURCE_DIR}/ffi/include")
set(library_names ${static_name} ${shared_name} ${import_name})
list(TRANSFORM library_names PREPEND "${built}/" OUTPUT_VARIABLE built_libraries)
list(APPEND library_names ${loaded_name})
list(REMOVE_DUPLICATES library_names)
list(TRANSFORM library_names PREPEND "${library_dir}/" OUTPUT_VARIABLE libraries)
file(MAKE_DIRECTORY "${library_dir}")

# Cargo knows best what is out of date, so it always runs. What follows it touches only what has changed.
add_custom_target(carom_cargo ALL
    COMMAND "${CAROM_CARGO}" rustc --locked --package carom-ffi --lib --crate-type staticlib,cdylib ${features}
        ${target} --profile ${profile} --target-dir "${CAROM_CARGO_TARGET_DIR}" -- ${rustc_flags}
    COMMAND "${CMAKE_COMMAND}" "-DBUILT=${built_libraries}" "-DINTO=${library_dir}" -DLOADED_NAME=${loaded_name}
        "-DLINKER=${CMAKE_LINKER}" "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}"
        -P "${CMAKE_CURRENT_LIST_DIR}/collect.cmake"
    BYPRODUCTS ${libraries}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

set(scope GLOBAL)
configure_file("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake.in" carom-targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/carom-targets.cmake")
add_dependencies(carom::static carom_cargo)
add_dependencies(carom::shared carom_cargo)
