# So that the compiler's warnings and the linter reach it.
add_executable(def-use ${PROJECT_SOURCE_DIR}/examples/library/def_use.c)
target_link_libraries(def-use PRIVATE gcnopt::gcnopt)

# A library built with the sanitizers cannot be linked by an ordinary project.
if(NOT GCNOPT_SANITIZE)
  add_test(NAME package COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
endif()
