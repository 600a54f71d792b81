/* Finds the vertices that a goal needs, and declares each in its turn. */
#include "prove/smtlib.h"

#include "prove/translation.h"

#include <stdlib.h>

typedef struct Entry {
    Ref ref;
    uint32_t number, distance;
} Entry;

static const Entry *entry_for(const Query *query, Ref ref)
{
    return table_get(&query->numbers, KEY_OF(ref));
}

/* With all lanes, what differs between them is a function of the lane. */
static bool takes_lane(const Query *query, Ref ref)
{
    return query->has_all_lanes && !vertex_at(query->graph, ref)->is_uniform;
}

const char *translate_name(const Translation *t, Ref ref, const char *lane)
{
    const Vertex *vertex = vertex_at(t->graph, ref);
    if (vertex->primitive == PRIM_CONSTANT)
        return number(t, vertex->width, vertex->parameter);
    uint32_t own = entry_for(t->query, ref)->number;
    return takes_lane(t->query, ref) ? FORM("(v%u %s)", own, lane) : FORM("v%u", own);
}

bool smtlib_name(const Query *query, Ref ref, unsigned lane, Buffer *out)
{
    if (!entry_for(query, ref))
        return false;
    Translation t = {.query = (Query *)query, .graph = query->graph, .out.arena = out->arena};
    buffer_add_string(out, translate_name(&t, ref, number(&t, 6, lane)));
    return true;
}

/* ---- Vertices ---- */

static bool is_hard_arithmetic(const Graph *graph, const Vertex *vertex)
{
    switch (vertex->primitive) {
    case PRIM_MUL:
        return vertex_at(graph, vertex->args[1])->primitive != PRIM_CONSTANT;
    case PRIM_FADD:
    case PRIM_FMUL:
    case PRIM_FMA:
    case PRIM_FSCALE:
    case PRIM_FROUND:
    case PRIM_FCONVERT:
    case PRIM_FROM_INT:
        return true;
    default:
        return false;
    }
}

static bool crosses_lanes(const Vertex *vertex)
{
    return vertex->primitive == PRIM_BALLOT || vertex->primitive == PRIM_READ_LANE;
}

static void declare(Translation *t, Ref ref)
{
    buffer_format(&t->out, "(declare-fun v%u (%s) %s)\n", t->number,
                  takes_lane(t->query, ref) ? "(_ BitVec 6)" : "", sort_of(t, ref));
}

/* z3 takes time out of all proportion over a long chain of define-fun. */
static void define(Translation *t, Ref ref, const char *body)
{
    if (takes_lane(t->query, ref)) {
        buffer_format(&t->out, "(define-fun v%u ((" SMTLIB_LANE " (_ BitVec 6))) %s %s)\n",
                      t->number, sort_of(t, ref), body);
        return;
    }
    declare(t, ref);
    buffer_format(&t->out, "(assert (= v%u %s))\n", t->number, body);
}

static void declare_float(Translation *t, Ref ref)
{
    const char *claim = translate_rounding(t, translate_name(t, ref, SMTLIB_LANE));
    t->has_floats = true;
    declare(t, ref);
    if (!takes_lane(t->query, ref))
        buffer_format(&t->out, "(assert %s)\n", claim);
    for (unsigned lane = 0; takes_lane(t->query, ref) && lane < t->graph->wave_size; lane++)
        buffer_format(&t->out, "(assert (let ((" SMTLIB_LANE " (_ bv%u 6))) %s))\n", lane, claim);
}

/* All that is known of it is what it says of this lane. */
static void declare_crossing(Translation *t, Ref ref)
{
    declare(t, ref);
    if (t->vertex->primitive == PRIM_BALLOT)
        buffer_format(&t->out, "(assert (= ((_ extract 0 0) (bvlshr v%u %s)) %s))\n", t->number,
                      widened(t, SMTLIB_LANE, 6, t->vertex->width), argument(t, 0));
    else
        buffer_format(&t->out, "(assert (=> (= %s " SMTLIB_LANE ") (= v%u %s)))\n", argument(t, 1),
                      t->number, argument(t, 0));
}

static bool is_same_function(const Graph *graph, const Vertex *a, const Vertex *b)
{
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
        if (width_of(graph, a->args[i]) != width_of(graph, b->args[i]))
            return false;
    return a->primitive == b->primitive && a->parameter == b->parameter && a->width == b->width &&
           a->is_signed == b->is_signed;
}

/* Ackermann's reduction: equal arguments give equal results. That is all that is known of an
 * unknown function, and z3 is far quicker at floats in a query that declares none. Nor need it then
 * compare two adders gate by gate. */
static void state_congruence(Translation *t, Ref ref)
{
    for (unsigned i = 0; i < t->application_count; i++) {
        const Vertex *other = vertex_at(t->graph, t->applications[i]);
        if (!is_same_function(t->graph, t->vertex, other))
            continue;
        buffer_add_string(&t->out, "(assert (=> (and true true");
        for (unsigned j = 0; j < MAX_ARGUMENTS && other->args[j]; j++)
            buffer_format(&t->out, " (= %s %s)", argument(t, j),
                          translate_name(t, other->args[j], SMTLIB_LANE));
        buffer_format(&t->out, ") (= %s %s)))\n", translate_name(t, ref, SMTLIB_LANE),
                      translate_name(t, t->applications[i], SMTLIB_LANE));
    }
    t->applications[t->application_count++] = ref;
}

static bool is_rounded(const Graph *graph, const Vertex *vertex)
{
    return is_hard_arithmetic(graph, vertex) && vertex->primitive != PRIM_MUL;
}

static bool is_cut(const Translation *t, const Entry *entry)
{
    return (t->cuts->depth && entry->distance == t->cuts->depth) ||
           table_get(&t->cuts->refs, KEY_OF(entry->ref));
}

static void translate(Translation *t, const Entry *entry)
{
    Ref ref = entry->ref;
    const Vertex *vertex = t->vertex = vertex_at(t->graph, ref);
    bool is_loose = is_hard_arithmetic(t->graph, vertex) && t->looseness & LOOSE_ARITHMETIC;
    t->number = entry->number;
    if (vertex->primitive == PRIM_INPUT || is_cut(t, entry)) {
        declare(t, ref);
    } else if (crosses_lanes(vertex) && !t->query->has_all_lanes) {
        t->query->loosened |= LOOSE_LANES;
        declare_crossing(t, ref);
    } else if (!is_loose && is_rounded(t->graph, vertex)) {
        declare_float(t, ref);
        if (t->states_congruence)
            state_congruence(t, ref);
    } else if (vertex->primitive == PRIM_UNKNOWN && t->states_congruence) {
        declare(t, ref);
        state_congruence(t, ref);
    } else {
        t->query->loosened |= is_loose ? LOOSE_ARITHMETIC : 0;
        define(t, ref, is_loose ? translate_as_unknown(t) : translate_expression(t));
    }
}

/* ---- Queries ---- */

typedef VECTOR(Entry *) Entries;

static void add_entry(Translation *t, Entries *entries, Ref ref, uint32_t distance)
{
    Arena *arena = t->out.arena;
    if (vertex_at(t->graph, ref)->primitive == PRIM_CONSTANT || entry_for(t->query, ref))
        return;
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){ref, entries->count, distance};
    table_put(arena, &t->query->numbers, KEY_OF(entry->ref), entry);
    VECTOR_PUSH(arena, *entries, entry);
    t->query->has_all_lanes |=
        crosses_lanes(vertex_at(t->graph, ref)) && !(t->looseness & LOOSE_LANES);
}

/* The claims are quadratic, so they are for small queries on the exact floats of one lane. */
static bool suits_congruence(const Translation *t, Entries entries)
{
    unsigned floats = 0, unknowns = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        const Vertex *vertex = vertex_at(t->graph, entries.items[i]->ref);
        floats += is_rounded(t->graph, vertex);
        unknowns += vertex->primitive == PRIM_UNKNOWN;
    }
    return floats && floats + unknowns <= MOST_APPLICATIONS && !t->query->has_all_lanes &&
           !(t->looseness & LOOSE_ARITHMETIC);
}

static int compare_entries(const void *a, const void *b)
{
    Ref left = (*(Entry *const *)a)->ref, right = (*(Entry *const *)b)->ref;
    return (left > right) - (left < right);
}

Query smtlib_query(const Graph *graph, Ref goal, unsigned looseness, const Cuts *cuts)
{
    Query query = {.graph = graph};
    Translation t = {&query, graph, looseness, cuts, {.arena = graph->arena}};
    Entries entries = {0};
    add_entry(&t, &entries, goal, 0);
    for (uint32_t i = 0; i < entries.count; i++)
        for (unsigned j = 0; j < MAX_ARGUMENTS && !is_cut(&t, entries.items[i]); j++)
            add_entry(&t, &entries, vertex_at(graph, entries.items[i]->ref)->args[j],
                      entries.items[i]->distance + 1);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    t.states_congruence = suits_congruence(&t, entries);
    for (uint32_t i = 0; i < entries.count; i++)
        translate(&t, entries.items[i]);

    const char *logic = t.has_floats                               ? "ALL"
                        : t.functions.count || query.has_all_lanes ? "QF_UFBV"
                                                                   : "QF_BV";
    query.text = text_of(arena_format(
        graph->arena,
        "(set-logic %s)\n(declare-fun " SMTLIB_LANE " () (_ BitVec 6))\n"
        "(assert (bvule " SMTLIB_LANE " (_ bv%u 6)))\n%s(assert (= %s #b1))\n(check-sat)\n",
        logic, graph->wave_size - 1, buffer_text(&t.out).start,
        translate_name(&t, goal, SMTLIB_LANE)));
    return query;
}
