/* All the rules that come from rule files: the user's, and then those that are built in. */
#ifndef GCNOPT_RULES_BOOK_H
#define GCNOPT_RULES_BOOK_H

#include "base/table.h"
#include "rules/pattern.h"

/* A built-in pattern is only read once code has its root, so that a short run starts quickly. */
typedef struct Entry {
    Pattern pattern; /* has no statements until it is read */
    Op family;       /* of its root */
    unsigned variant;
    bool is_built_in;
} Entry;

/* Start one as (RuleBook){.arena = arena}. */
typedef struct RuleBook {
    Arena *arena;
    VECTOR(Entry) entries;       /* in the order in which they are tried */
    VECTOR(const Rule *) loaded; /* the user's, one for each name */
    Table loaded_by_name;
    bool has_queries;
    const EmbeddedRules *embedded;
    struct PatternIndex *index; /* the engine's */
} RuleBook;

/* Diagnostics.file names the file, and must last. False after diagnosing its mistakes. */
bool book_load(RuleBook *book, Text text, Diagnostics *diagnostics);

/* A book with the same rules, for one thread: using a book changes it. */
RuleBook book_copy(const RuleBook *loaded, Arena *arena);

/* Call it once, after the last book_load. */
void book_add_embedded(RuleBook *book, const EmbeddedRules *embedded);

const Pattern *book_pattern(RuleBook *book, uint32_t entry);

#endif
