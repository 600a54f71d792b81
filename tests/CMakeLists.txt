find_library(CMOCKA cmocka REQUIRED)
find_path(LLVM_TOOLS FileCheck HINTS /usr/lib/llvm-22/bin REQUIRED
          DOC "The folder of LLVM 22's FileCheck, lit and llc")
find_program(LIT lit HINTS ${LLVM_TOOLS} REQUIRED)

# A program that may use the library's inner headers. It is built beside gcn-opt.
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE gcnopt)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# tests/unit mirrors src. Each *_test.c is one program, and may call the other files there.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB_RECURSE unit_helpers CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_helpers EXCLUDE REGEX "_test\\.c$")
add_library(unit_helpers STATIC ${unit_helpers})
target_include_directories(unit_helpers PUBLIC ${PROJECT_SOURCE_DIR}/src unit)
target_link_libraries(unit_helpers PUBLIC gcnopt ${CMOCKA})
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_helpers)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_test(NAME lit COMMAND ${LIT} -sv --param build=${PROJECT_BINARY_DIR} --param llvm=${LLVM_TOOLS}
                          ${CMAKE_CURRENT_SOURCE_DIR}/lit)

# Every other kind of test has a folder, with a CMakeLists.txt of its own.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
