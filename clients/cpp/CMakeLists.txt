# Built by Carom's own project with -DCAROM_EXAMPLES=ON, or alone against an installed Carom.
cmake_minimum_required(VERSION 3.21)
project(carom_cpp_examples LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

if(NOT TARGET carom::carom)
    find_package(carom REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(platformer platformer/main.cpp platformer/hero.cpp platformer/director.cpp platformer/draw.cpp ../c/canvas.c)
target_link_libraries(platformer PRIVATE carom::carom SDL2::SDL2)

add_executable(horde horde/main.cpp ../c/canvas.c)
target_link_libraries(horde PRIVATE carom::carom SDL2::SDL2)
