# A user's project, which the tests of installed copies take out of the repository with hello.c and wrapper.cpp.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

if(CAROM_SOURCE)
    include(FetchContent)
    FetchContent_Declare(carom SOURCE_DIR "${CAROM_SOURCE}")
    FetchContent_MakeAvailable(carom)
else()
    find_package(carom 0.1 REQUIRED)
endif()

add_executable(hello hello.c)
add_executable(wrapper wrapper.cpp)
target_link_libraries(hello PRIVATE carom::carom)
target_link_libraries(wrapper PRIVATE carom::carom)

enable_testing()
add_test(NAME hello COMMAND hello)
add_test(NAME wrapper COMMAND wrapper)
