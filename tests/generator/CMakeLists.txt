file(GLOB generator_sources CONFIGURE_DEPENDS *.c)
add_library(generator OBJECT ${generator_sources})
target_include_directories(generator PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(generator PRIVATE gcnopt)
add_test_program(campaign $<TARGET_OBJECTS:generator>)

# This one has failures to find and reduce.
add_test_program(campaign-without-lane-check $<TARGET_OBJECTS:generator> ../lanes/no_check.c)

# The sanitizers make it three times slower, so they get fewer functions, and other ones.
if(GCNOPT_SANITIZE)
  set(functions -first=40000 -count=10000)
else()
  set(functions -count=40000 -every-rule)
endif()
add_test(NAME campaign COMMAND campaign ${functions} ${PROJECT_SOURCE_DIR}/tests/lit)
