# libFuzzer comes with Clang. Any other build only compiles the targets.
if(NOT (GCNOPT_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "Clang"))
  add_library(fuzz_targets OBJECT run.c mutator.c parser_fuzzer.c passes_fuzzer.c rules_fuzzer.c)
  target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src ..)
  target_link_libraries(fuzz_targets PRIVATE gcnopt)
  return()
endif()

target_compile_options(gcnopt PRIVATE -fsanitize=fuzzer-no-link)
foreach(name IN ITEMS parser_fuzzer passes_fuzzer)
  add_test_program(${name} ${name}.c run.c)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)

  # New inputs go to the first folder. The lit tests are the seeds.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME ${name}
           COMMAND ${name} -seed=1 -runs=5000 -max_len=8192 -timeout=10
                   -dict=${CMAKE_CURRENT_SOURCE_DIR}/mir.dict
                   ${CMAKE_CURRENT_BINARY_DIR}/${name} ${PROJECT_SOURCE_DIR}/tests/lit)
endforeach()
target_sources(passes_fuzzer PRIVATE mutator.c)

add_test_program(rules_fuzzer rules_fuzzer.c run.c)
target_link_options(rules_fuzzer PRIVATE -fsanitize=fuzzer)
file(GLOB seeds ${PROJECT_SOURCE_DIR}/src/passes/combine/*.rules
     ${PROJECT_SOURCE_DIR}/tests/lit/rules/Inputs/*.rules)
file(COPY ${seeds} DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/rules_fuzzer)
add_test(NAME rules_fuzzer
         COMMAND rules_fuzzer -seed=1 -runs=20000 -max_len=4096 -timeout=10
                 ${CMAKE_CURRENT_BINARY_DIR}/rules_fuzzer)
