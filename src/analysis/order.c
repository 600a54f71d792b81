#include "analysis/order.h"

struct InstOrder {
    Arena *arena;
    /* By instruction id. They rise through a block, and a new instruction shares a neighbour's. */
    VECTOR(uint32_t) numbers;
};

static uint32_t number_of(const InstOrder *order, const Inst *inst)
{
    return order->numbers.items[inst->id];
}

InstOrder *order_analyse(const Function *function, Arena *arena)
{
    InstOrder *order = ARENA_NEW(arena, InstOrder);
    order->arena = arena;
    order->numbers.count = function->inst_ids;
    order->numbers.capacity = function->inst_ids + function->inst_ids / 8;
    order->numbers.items = ARENA_ARRAY(arena, uint32_t, order->numbers.capacity);
    FOR_EACH_BLOCK (block, function) {
        uint32_t number = 0;
        FOR_EACH_INST (inst, block) {
            number += !has_trait(inst, TRAIT_DEBUG);
            order->numbers.items[inst->id] = number;
        }
    }
    return order;
}

void order_note_arrival(InstOrder *order, const Inst *inst)
{
    if (inst->id == order->numbers.count)
        VECTOR_PUSH(order->arena, order->numbers, 0);
    order->numbers.items[inst->id] = inst->prev ? number_of(order, inst->prev) : 0;
}

bool order_precedes(const InstOrder *order, const Inst *a, const Inst *b)
{
    if (a->block != b->block)
        return false;
    uint32_t number = number_of(order, a);
    if (number != number_of(order, b))
        return number < number_of(order, b);
    for (a = a->next; a && number_of(order, a) == number; a = a->next)
        if (a == b)
            return true;
    return false;
}

uint32_t order_distance(const InstOrder *order, const Inst *a, const Inst *b)
{
    return number_of(order, b) - number_of(order, a);
}
