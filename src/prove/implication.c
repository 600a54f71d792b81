#include "prove/implication.h"

#include <sys/param.h>

enum { DEEPEST = 1000, MOST_STEPS = 1 << 20 };

/* A diagram is a truth value, or a select whose condition is above all those in its arms. */
static Ref top_condition(const Graph *graph, Ref diagram)
{
    return vertex_at(graph, diagram)->args[2];
}

static Ref arm(const Graph *graph, Ref diagram, Ref condition, bool value)
{
    return top_condition(graph, diagram) == condition ? vertex_at(graph, diagram)->args[!value]
                                                      : diagram;
}

/* False if the step need not be taken, since it has been or since there have been too many. */
static bool enter(Implications *implications, const Ref key[3], Ref *result)
{
    const Ref *known =
        table_get(&implications->results, (Text){(const char *)key, 3 * sizeof *key});
    implications->gave_up |=
        implications->depth == DEEPEST || implications->results.count == MOST_STEPS;
    *result = known ? known[3] : REF_FALSE;
    implications->depth += !known && !implications->gave_up;
    return !known && !implications->gave_up;
}

static Ref leave(Implications *implications, const Ref key[3], Ref result)
{
    Ref *kept = memcpy(ARENA_ARRAY(implications->graph->arena, Ref, 4), key, 3 * sizeof *key);
    kept[3] = result;
    table_put(implications->graph->arena, &implications->results,
              (Text){(const char *)kept, 3 * sizeof *key}, kept);
    implications->depth--;
    return result;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it */

static Ref if_then_else(Implications *implications, Ref test, Ref yes, Ref no)
{
    Graph *graph = implications->graph;
    Ref key[] = {test, yes, no}, result;
    if (test <= REF_TRUE || yes == no)
        return test == REF_FALSE ? no : yes;
    if (!enter(implications, key, &result))
        return result;
    Ref top = MAX(top_condition(graph, test),
                  MAX(top_condition(graph, yes), top_condition(graph, no))),
        arms[2];
    for (unsigned value = 0; value < 2; value++)
        arms[value] = if_then_else(implications, arm(graph, test, top, value),
                                   arm(graph, yes, top, value), arm(graph, no, top, value));
    return leave(implications, key, graph_select(graph, top, arms[1], arms[0]));
}

static Ref diagram_of(Implications *implications, Ref condition)
{
    Vertex vertex = *vertex_at(implications->graph, condition);
    Ref key[] = {condition, NO_REF, NO_REF}, result;
    if (vertex.primitive != PRIM_AND && vertex.primitive != PRIM_OR &&
        vertex.primitive != PRIM_XOR && vertex.primitive != PRIM_SELECT)
        return graph_select(implications->graph, condition, REF_TRUE, REF_FALSE);
    if (!enter(implications, key, &result))
        return result;
    Ref x = diagram_of(implications, vertex.args[0]), y = diagram_of(implications, vertex.args[1]);
    if (vertex.primitive == PRIM_SELECT)
        result = if_then_else(implications, diagram_of(implications, vertex.args[2]), x, y);
    else if (vertex.primitive == PRIM_XOR)
        result =
            if_then_else(implications, x, if_then_else(implications, y, REF_FALSE, REF_TRUE), y);
    else
        result = vertex.primitive == PRIM_AND ? if_then_else(implications, x, y, REF_FALSE)
                                              : if_then_else(implications, x, REF_TRUE, y);
    return leave(implications, key, result);
}

/* NOLINTEND(misc-no-recursion) */

bool implies(Implications *implications, Ref premise, Ref conclusion)
{
    if (premise == conclusion || conclusion == REF_TRUE || premise == REF_FALSE)
        return true;
    Ref given = diagram_of(implications, premise);
    return if_then_else(implications, given, diagram_of(implications, conclusion), REF_TRUE) ==
               REF_TRUE &&
           !implications->gave_up;
}
