/* Chooses where new instructions go. */
#include "builder.h"

static bool must_lead(const Inst *inst)
{
    return op_of(inst) == PHI || op_of(inst) == SI_END_CF ||
           (op_of(inst) == COPY && is_virtual(inst->dst[0]) && is_physical(inst->src[0]));
}

static bool is_last(Place place)
{
    return !place.next || has_trait(place.next, TRAIT_TERMINATOR);
}

static Place step(Place place)
{
    do
        place.next = place.next->next;
    while (place.next && place.next->bundling == BUNDLE_MEMBER);
    return place;
}

static Place first_place(Block *block)
{
    Place place = {block, block->first};
    while (place.next && must_lead(place.next))
        place = step(place);
    return place;
}

Place last_place(Block *block)
{
    Place place = first_place(block);
    while (!is_last(place))
        place = step(place);
    return place;
}

static Place place_from(Builder *b, Place first)
{
    if (chance(b->random, 40))
        return last_place(first.block);
    Place chosen = first;
    for (unsigned seen = 2; !is_last(first); seen++) {
        first = step(first);
        if (!random_below(b->random, seen))
            chosen = first;
    }
    return chosen;
}

/* A skeleton's latch stays as it is, lest its loop never end. */
static bool is_open(const Builder *b, const Block *block)
{
    for (uint32_t i = 0; b->fixed_insts && i < block->successors.count; i++)
        if (block->successors.items[i].block->index <= block->index)
            return false;
    return true;
}

/* A place in one of the blocks from `first` up to `end` in the dominator tree's preorder. */
static Place place_among(Builder *b, uint32_t first, uint32_t end, Place otherwise)
{
    for (unsigned tries = 0; first < end && tries < 4; tries++) {
        Block *block = b->flow->dominator_preorder[first + random_below(b->random, end - first)];
        if (is_open(b, block))
            return place_from(b, first_place(block));
    }
    return otherwise;
}

Place random_place(Builder *b)
{
    return place_among(b, 0, b->flow->count, last_place(b->function->blocks.items[0]));
}

Place later_place(Builder *b, Place place)
{
    const FlowNode *node = flow_node(b->flow, place.block);
    Place here = place_from(b, place);
    bool stays = b->function->is_allocated || chance(b->random, 40);
    return stays ? here : place_among(b, node->enter + 1, node->exit, here);
}
