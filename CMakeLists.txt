cmake_minimum_required(VERSION 3.25)
project(gcn-opt VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Peephole optimiser for AMD GPU Machine IR")

option(GCNOPT_TESTS "Build the tests, which need cmocka, lit and FileCheck" OFF)
option(GCNOPT_SANITIZE "Build with ASan and UBSan" OFF)
option(GCNOPT_STATIC "Link a release of the program statically, so that it starts sooner" ON)
option(GCNOPT_TRAIN "With GCC, compile a release twice, the second time guided by a profile" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE)
if(GCNOPT_SANITIZE)
  add_compile_definitions(GCNOPT_ASAN)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Tuning for speed. A build with tests has none: link-time optimisation would be done for each.
if(NOT GCNOPT_TESTS)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)

  # GCC on x86 would clear each instruction's draft with `rep stos`, which is slow to start.
  include(CheckCCompilerFlag)
  set(quick_memset -mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign)
  check_c_compiler_flag(${quick_memset} HAVE_MEMSET_STRATEGY)
  if(HAVE_MEMSET_STRATEGY)
    add_compile_options(${quick_memset})
    add_link_options(${quick_memset})
  endif()
endif()

# The whole library, inner names and all, for the program and the tests.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|compile)/[^/]*$")
include(src/rules/embed.cmake)
file(GLOB combine_rule_files CONFIGURE_DEPENDS src/passes/combine/*.rules)
embed_rules(combine_rule_files ${PROJECT_BINARY_DIR}/combine_rules.c ${combine_rule_files})
list(APPEND library_sources ${PROJECT_BINARY_DIR}/combine_rules.c)
add_library(gcnopt STATIC ${library_sources})
find_package(Threads REQUIRED)
target_link_libraries(gcnopt PUBLIC Threads::Threads)
target_include_directories(gcnopt PUBLIC include PRIVATE src)
set_target_properties(gcnopt PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
set_property(SOURCE src/api/catalogue.c
             PROPERTY COMPILE_DEFINITIONS GCNOPT_VERSION="${PROJECT_VERSION}")

# The library that is installed. It shows only the names of include/gcnopt.
add_library(gcnopt_shared SHARED $<TARGET_OBJECTS:gcnopt>)
target_link_libraries(gcnopt_shared PRIVATE Threads::Threads)
add_library(gcnopt::gcnopt ALIAS gcnopt_shared)
target_include_directories(gcnopt_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(gcnopt_shared PROPERTIES
                      OUTPUT_NAME gcnopt EXPORT_NAME gcnopt LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c src/compile/*.c)
add_executable(gcn-opt ${program_sources})
target_include_directories(gcn-opt PRIVATE src)
target_link_libraries(gcn-opt PRIVATE gcnopt)
if(GCNOPT_STATIC AND NOT GCNOPT_SANITIZE)
  target_link_options(gcn-opt PRIVATE $<$<CONFIG:Release>:-static-pie>)
endif()

if(GCNOPT_TRAIN AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_C_COMPILER_ID STREQUAL "GNU"
   AND NOT (GCNOPT_TESTS OR GCNOPT_SANITIZE OR CMAKE_CROSSCOMPILING))
  include(tests/training/training.cmake)
endif()

include(src/api/install.cmake)

if(GCNOPT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
