/* What the two halves of the SMT-LIB writer share: smtlib.c names and declares the vertices, and
 * translation.c writes what each computes. Every value is a bit vector, floats and truth values
 * too. */
#ifndef GCNOPT_PROVE_TRANSLATION_H
#define GCNOPT_PROVE_TRANSLATION_H

#include "prove/smtlib.h"

#include <inttypes.h>

enum { MOST_APPLICATIONS = 16 };

typedef struct Translation {
    Query *query;
    const Graph *graph;
    unsigned looseness;
    const Cuts *cuts;
    Buffer out;
    Table functions; /* those that have been declared, by name */
    bool has_floats;
    bool states_congruence; /* see state_congruence */
    Ref applications[MOST_APPLICATIONS];
    unsigned application_count;
    const Vertex *vertex; /* that is being written */
    uint32_t number;
} Translation;

/* The value of a vertex that the query has, in a lane. */
const char *translate_name(const Translation *t, Ref ref, const char *lane);

/* What the vertex computes: exactly, or as an unknown function of its arguments. */
const char *translate_expression(Translation *t);
const char *translate_as_unknown(Translation *t);

/* The claim that `bits` are those of the float that the vertex makes by rounding. */
const char *translate_rounding(const Translation *t, const char *bits);

#define FORM(...) arena_format(t->out.arena, __VA_ARGS__)

static inline const char *argument(const Translation *t, unsigned index)
{
    return translate_name(t, t->vertex->args[index], SMTLIB_LANE);
}

static inline const char *number(const Translation *t, unsigned width, uint64_t value)
{
    return FORM("(_ bv%" PRIu64 " %u)", value & low_mask(width), width);
}

static inline const char *widened(const Translation *t, const char *x, unsigned from, unsigned to)
{
    return from == to ? x : FORM("((_ zero_extend %u) %s)", to - from, x);
}

static inline const char *sort_of(const Translation *t, Ref ref)
{
    return ref ? FORM("(_ BitVec %u)", width_of(t->graph, ref)) : "";
}

#endif
