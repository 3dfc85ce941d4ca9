# A script that copies the BUILT libraries INTO a folder, and finishes them for ELF systems.
foreach(from IN LISTS BUILT)
    cmake_path(GET from FILENAME name)
    set(to "${INTO}/${name}")
    file(SHA256 "${from}" hash)
    if(EXISTS "${to}" AND EXISTS "${to}.${hash}")
        continue()
    endif()

    if(name STREQUAL "libcarom.so")
        file(COPY_FILE "${from}" "${INTO}/${LOADED_NAME}")
        file(CREATE_LINK ${LOADED_NAME} "${to}" SYMBOLIC)
    elseif(LOADED_NAME MATCHES "\\.so")
        # Every Rust archive carries a standard library, whose names would clash with those of another. As one object
        # in which only the carom_ names are global, this one clashes with nothing.
        set(in_place WORKING_DIRECTORY "${INTO}" COMMAND_ERROR_IS_FATAL ANY)
        file(REMOVE "${to}")
        execute_process(COMMAND "${LINKER}" -r --whole-archive "${from}" -o carom.o ${in_place})
        execute_process(COMMAND "${OBJCOPY}" --wildcard --keep-global-symbol=carom_* --remove-section=.group
            --remove-section=.llvmbc --remove-section=.llvmcmd carom.o ${in_place})
        execute_process(COMMAND "${AR}" rcs "${to}" carom.o ${in_place})
        file(REMOVE "${INTO}/carom.o")
    else()
        file(COPY_FILE "${from}" "${to}")
    endif()

    file(GLOB stamps "${to}.????????????????*")
    file(REMOVE "${to}.${hash}" ${stamps})
    file(TOUCH "${to}.${hash}")
endforeach()
