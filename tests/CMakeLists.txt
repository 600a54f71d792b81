find_library(CMOCKA cmocka REQUIRED)

# tests/unit mirrors src: each *_test.c is one program.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src unit)
  target_link_libraries(${name} PRIVATE gcnopt ${CMOCKA})
  add_test(NAME ${name} COMMAND ${name})
endforeach()
