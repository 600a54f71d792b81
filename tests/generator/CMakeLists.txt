file(GLOB generator_sources CONFIGURE_DEPENDS *.c)
add_test_program(campaign ${generator_sources})
add_test(NAME campaign COMMAND campaign -count=20000 -every-rule ${PROJECT_SOURCE_DIR}/tests/lit)
