add_test_program(table-probes probes.c)
target_include_directories(table-probes PRIVATE ../unit)
target_link_libraries(table-probes PRIVATE unit_helpers ${CMOCKA})

find_package(Python3 REQUIRED)
find_program(LLC llc PATHS ${LLVM_TOOLS} NO_DEFAULT_PATH)
if(LLC AND NOT GCNOPT_SANITIZE)
  add_test(NAME table-against-llc
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/against_llc.py
                   $<TARGET_FILE:table-probes> ${LLVM_TOOLS})
endif()

find_program(LLC_19 llc PATHS /usr/lib/llvm-19/bin NO_DEFAULT_PATH)
if(LLC AND LLC_19 AND NOT GCNOPT_SANITIZE)
  add_test(NAME table-against-llc-19
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/against_older_llc.py
                   $<TARGET_FILE:table-probes> ${LLVM_TOOLS} 19 /usr/lib/llvm-19/bin)
endif()
