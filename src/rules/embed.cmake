# Writes a C file that holds a pass's rule files as the EmbeddedRules `name`. The names and
# summaries are listed beside the text, since the API gives them out without reading any rule.
function(embed_rules name output)
  set(text "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} part)
    string(APPEND text "\n${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})

  string(REPLACE ";" "," text "${text}")
  string(REGEX MATCHALL "(\n#[^\n]*)*\nrule [^\n]+" headings "${text}")
  foreach(heading IN LISTS headings)
    string(REGEX MATCH "[^ ]+$" rule "${heading}")
    string(REGEX MATCH "^\n# ([^\n]*)" summary "${heading}")
    if(NOT rule IN_LIST names)
      list(APPEND names ${rule})
      string(APPEND rules "    {\"${rule}\", \"${CMAKE_MATCH_1}\"},\n")
    endif()
  endforeach()

  string(REGEX REPLACE "\n#[^\n]*" "" text "${text}")
  string(REPLACE "\n" "\\n\"\n    \"" text "${text}")
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "rewrite/rule.h"

static const Rule rules[] = {
@rules@};

const EmbeddedRules @name@ = {RULE_SET(rules), STATIC_TEXT(
    "@text@")};
]])
endfunction()
