# bench.py compiles these for itself. Building them here holds them to the warnings and the linter.
add_test_program(bench-measure measure.c)
add_test_program(bench-library library.c)

# The benchmark is not a test. This only shows that it still runs.
find_package(Python3 REQUIRED)
if(NOT GCNOPT_SANITIZE)
  add_test(NAME bench-runs
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench.py
                   --build ${PROJECT_BINARY_DIR} --repeat 1 --scale 10 scaling)
endif()
