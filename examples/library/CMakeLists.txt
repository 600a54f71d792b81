cmake_minimum_required(VERSION 3.16)
project(def-use LANGUAGES C)

find_package(gcnopt 0.1 REQUIRED)
add_executable(def-use def_use.c)
target_link_libraries(def-use PRIVATE gcnopt::gcnopt)
