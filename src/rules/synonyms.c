#include "rules/synonyms.h"

#include "rewrite/rewrite.h"

const uint8_t source_orders[ORDER_COUNT][MAX_SOURCES] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1},
                                                         {2, 0, 1}, {1, 2, 0}, {2, 1, 0}};

/* The two of each pair have the same first result. */
static const Op twins[][2] = {
    {V_ADD_U32, V_ADD_CO_U32},       {V_SUB_U32, V_SUB_CO_U32}, {S_ADD_I32, S_ADD_U32},
    {V_SUBREV_U32, V_SUBREV_CO_U32}, {S_SUB_I32, S_SUB_U32},    {V_CMP_EQ_U32, V_CMP_EQ_I32},
    {V_CMP_NE_U32, V_CMP_NE_I32},
};

static Op twin_of(Op op)
{
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (op == twins[i][0] || op == twins[i][1])
            return twins[i][op == twins[i][0]];
    return op;
}

static Op lesser(Op a, Op b)
{
    return b != UNMODELLED && b < a ? b : a;
}

Op op_family(Op op)
{
    op = lesser(op, twin_of(op));
    return lesser(op, operations[op].swapped);
}

static bool is_symmetric(Op op)
{
    return op_is_among(op, OPS(V_ADD3_U32, V_OR3_B32, V_XOR3_B32, V_MIN3_I32, V_MIN3_U32,
                               V_MAX3_I32, V_MAX3_U32, V_MED3_I32, V_MED3_U32));
}

static Op twin_for(const Statement *statement)
{
    return statement->results[1] == ABSENT ? twin_of(statement->op) : statement->op;
}

unsigned orders_matching(const Statement *statement, Op op)
{
    if (op == statement->op && is_symmetric(op))
        return (1U << ORDER_COUNT) - 1;
    Op twin = twin_for(statement), swapped = operations[op].swapped;
    return (op == statement->op || op == twin ? 1U : 0U) |
           (swapped == statement->op || swapped == twin ? 2U : 0U);
}

Op op_on_target(const Target *target, const Statement *statement, unsigned *order)
{
    Op choices[] = {statement->op, twin_for(statement), operations[statement->op].swapped};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        *order = i == 2;
        if (choices[i] != UNMODELLED && form_exists(target, draft_form(target, choices[i])))
            return choices[i];
    }
    *order = 0;
    return UNMODELLED;
}
