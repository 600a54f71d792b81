/* Runs a book's rules for the driver. */
#ifndef GCNOPT_RULES_ENGINE_H
#define GCNOPT_RULES_ENGINE_H

#include "rewrite/driver.h"
#include "rules/book.h"

/* It costs nothing until a pass that has rule files runs. Theirs are then added to the book. */
FileRules engine_for(RuleBook *book);

#endif
