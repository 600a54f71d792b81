# Profile-guided optimisation with GCC. A copy of the program that counts its branches runs on
# kernels.mir, on one thread since the counts are not atomic, and the library is then compiled with them.
set(counts ${PROJECT_BINARY_DIR}/counts)
set(sample ${CMAKE_CURRENT_LIST_DIR}/kernels.mir)

# These options match up the files and functions of two targets that have the same sources.
function(use_counts target)
  target_compile_options(${target} PRIVATE ${ARGN} --param=profile-func-internal-id=1
                         -fprofile-prefix-path=${PROJECT_BINARY_DIR}/CMakeFiles/${target}.dir)
endfunction()

add_executable(trainee ${library_sources} ${program_sources})
target_include_directories(trainee PRIVATE include src)
set_target_properties(trainee PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_link_libraries(trainee PRIVATE Threads::Threads)
use_counts(trainee -fprofile-generate=${counts})
target_link_options(trainee PRIVATE -fprofile-generate)

add_custom_command(
  OUTPUT ${counts}/done DEPENDS trainee ${sample} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
  COMMAND trainee -j 1 ${sample} -o /dev/null
  COMMAND trainee -j 1 ${sample} -o /dev/null
          -run-pass=si-peephole-sdwa,si-fold-operands,dead-mi-elimination,si-shrink-instructions
  COMMAND trainee -j 1 ${sample} -o /dev/null -check -explain 2> ${counts}.log
  COMMAND ${CMAKE_COMMAND} -E touch ${counts}/done)
add_custom_target(training DEPENDS ${counts}/done)

add_dependencies(gcnopt training)
use_counts(gcnopt -fprofile-use=${counts} -fprofile-partial-training)

# The sample is small, so all that it reaches is compiled for speed, not only what it reaches most.
target_link_options(gcn-opt PRIVATE --param=hot-bb-count-ws-permille=1000)
