file(GLOB generator_sources CONFIGURE_DEPENDS *.c)
add_test_program(campaign ${generator_sources})
add_test(NAME campaign COMMAND campaign -count=5000 ${PROJECT_SOURCE_DIR}/tests/lit)
