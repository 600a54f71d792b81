# gcn-opt with no lane check, which tests/lit/lanes runs to show that its cases need one. The linker
# takes check_lanes from here, and so leaves the library's out.
add_test_program(gcn-opt-without-lane-check no_check.c ${program_sources})
