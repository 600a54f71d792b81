#include "rules/engine.h"

#include "rules/apply.h"
#include "rules/index.h"

typedef enum Purpose { TO_QUERY, TO_REWRITE } Purpose;

static bool serves(const Rewrite *rw, const Pattern *pattern, Purpose purpose)
{
    return pattern->rule->is_query == (purpose == TO_QUERY) &&
           driver_allows(rw->driver, pattern->rule);
}

/* The index passes over some patterns that have a reason to give. */
static const EntryList *worth_trying(PatternIndex *index, const Rewrite *rw, const Inst *inst)
{
    return rewrite_is_explained(rw) ? index_with_root(index, inst) : index_candidates(index, inst);
}

static void explain_misses(PatternIndex *index, Rewrite *rw, const Inst *inst, Purpose purpose)
{
    const EntryList *entries = index_with_root(index, inst);
    for (uint32_t i = 0; i < entries->count; i++) {
        const Pattern *pattern = book_pattern(index->book, entries->items[i]);
        if (serves(rw, pattern, purpose))
            pattern_explain_miss(rw, pattern, inst);
    }
}

static bool apply_first(PatternIndex *index, Rewrite *rw, const Inst *inst)
{
    const EntryList *entries = worth_trying(index, rw, inst);
    for (uint32_t i = 0; i < entries->count; i++) {
        const Pattern *pattern = book_pattern(index->book, entries->items[i]);
        if (serves(rw, pattern, TO_REWRITE) && pattern_apply(rw, pattern, inst))
            return true;
    }
    return false;
}

/* The patterns of one rule are often the cases of one idea, so reasons are only given, on a second
 * try, when none fires. */
static bool rewrite_at(void *context, Rewrite *rw, const Inst *inst)
{
    PatternIndex *index = ((RuleBook *)context)->index;
    rw->is_muted = true;
    bool fired = apply_first(index, rw, inst);
    rw->is_muted = false;
    if (fired || !rewrite_is_explained(rw))
        return fired;
    explain_misses(index, rw, inst, TO_REWRITE);
    return apply_first(index, rw, inst);
}

/* An instruction counts once for a query, however many of its patterns match. */
static void query_at(PatternIndex *index, Rewrite *rw, const Inst *inst)
{
    VECTOR(const Rule *) matched = {0};
    const EntryList *entries = worth_trying(index, rw, inst);
    for (uint32_t i = 0; i < entries->count; i++) {
        const Pattern *pattern = book_pattern(index->book, entries->items[i]);
        bool is_wanted = serves(rw, pattern, TO_QUERY);
        for (uint32_t j = 0; is_wanted && j < matched.count; j++)
            is_wanted = matched.items[j] != pattern->rule;
        if (is_wanted && pattern_apply(rw, pattern, inst))
            VECTOR_PUSH(rw->arena, matched, pattern->rule);
    }
    if (rewrite_is_explained(rw) && !matched.count)
        explain_misses(index, rw, inst, TO_QUERY);
}

static void begin_function(void *context, Rewrite *rw)
{
    RuleBook *book = context;
    if (!book->index) {
        book_add_embedded(book, rw->pass->rule_files);
        book->index = ARENA_NEW(book->arena, PatternIndex);
        book->index->book = book;
    }
    if (!book->has_queries || !rw->driver->observer.match)
        return;
    FOR_EACH_BLOCK (block, rw->function)
        FOR_EACH_INST (inst, block)
            query_at(book->index, rw, inst);
}

FileRules engine_for(RuleBook *book)
{
    return (FileRules){begin_function, rewrite_at, book};
}
