/* Finds the few patterns that may match an instruction, however many there are.
 *
 * It is a trie. Each pattern is filed under one path from its root down to a leaf: the operations
 * on the way, and the constant at the end if there is one. A path does not say which source it
 * follows, so commuted forms need no entries. */
#ifndef GCNOPT_RULES_INDEX_H
#define GCNOPT_RULES_INDEX_H

#include "rules/book.h"

/* Numbers of a book's entries, in order. */
typedef VECTOR(uint32_t) EntryList;

typedef struct Branch Branch;

/* Start one as (PatternIndex){.book = book}. */
typedef struct PatternIndex {
    RuleBook *book;
    Table branches;
    VECTOR(Branch *) roots;
    uint16_t root_of[OP_COUNT]; /* one more than a place in `roots`; 0 until first asked for */
    EntryList found;
} PatternIndex;

/* These last until the next call. */
const EntryList *index_candidates(PatternIndex *index, const Inst *inst);
const EntryList *index_with_root(PatternIndex *index, const Inst *inst);

#endif
