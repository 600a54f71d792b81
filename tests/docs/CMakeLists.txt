add_test(NAME docs-rules
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rule_reference.py --build ${PROJECT_BINARY_DIR})
add_test(NAME docs-commands
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/transcripts.py --build ${PROJECT_BINARY_DIR}
                 --llvm ${LLVM_TOOLS})

# It repeats the lit suite's proofs, which the sanitizers see there.
if(NOT GCNOPT_SANITIZE)
  add_test(NAME docs-proved-rules
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/proved_rules.py --build ${PROJECT_BINARY_DIR})
endif()
