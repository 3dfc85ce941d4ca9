# Built by Carom's own project with -DCAROM_EXAMPLES=ON, or alone against an installed Carom.
cmake_minimum_required(VERSION 3.21)
project(carom_c_examples LANGUAGES C)
set(CMAKE_C_STANDARD 99)

if(NOT TARGET carom::carom)
    find_package(carom REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE carom::carom)

add_executable(pinball pinball/main.c pinball/table.c pinball/draw.c canvas.c)
target_link_libraries(pinball PRIVATE carom::carom SDL2::SDL2 $<$<BOOL:${UNIX}>:m>)
