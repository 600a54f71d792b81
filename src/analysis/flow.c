#include "analysis/flow.h"

#include <assert.h>

static FlowNode *node_of(const Flow *flow, const Block *block)
{
    return &flow->nodes[block->index];
}

Block *flow_block_in_walk(Block *const *order, uint32_t count, uint32_t at, int step)
{
    enum { MOST_IN_CACHE = 2048, AHEAD = 4, CACHE_LINE = 64, USUAL_BLOCK_BYTES = 1024 };
    uint32_t near = at + (uint32_t)(step * AHEAD), far = at + (uint32_t)(2 * step * AHEAD);
    if (count > MOST_IN_CACHE && far < count) {
        __builtin_prefetch(order[far]);
        const char *first = (const char *)order[near]->first;
        for (size_t offset = 0; first && offset < USUAL_BLOCK_BYTES; offset += CACHE_LINE)
            __builtin_prefetch(first + offset);
        __builtin_prefetch(order[near]->last);
    }
    return order[at];
}

/* ---- Depth-first search ---- */

/* A block in the search tree. Blocks are named here by their place in depth_first. */
typedef struct Visit {
    uint32_t parent;
    uint32_t next_successor;
    uint32_t semidominator;
    uint32_t ancestor, best; /* a forest with compressed paths, for finding semidominators */
} Visit;

typedef struct Search {
    Visit *visits;
    uint32_t *place; /* by block index */
    uint32_t *path;  /* room for compress_path */
} Search;

static uint32_t discover(Flow *flow, const Search *search, Block *block, uint32_t parent)
{
    uint32_t place = flow->count++;
    flow->depth_first[place] = block;
    node_of(flow, block)->reachable = true;
    search->place[block->index] = place;
    search->visits[place] =
        (Visit){.parent = parent, .semidominator = place, .ancestor = parent, .best = place};
    return place;
}

static void search_depth_first(Flow *flow, const Search *search, const Function *function)
{
    /* The postorder is written from the back, so it starts late if some blocks are unreachable. */
    Block **finished = flow->reverse_postorder + function->blocks.count;
    uint32_t at = discover(flow, search, function->blocks.items[0], 0);
    for (;;) {
        Visit *visit = &search->visits[at];
        Block *block = flow->depth_first[at];
        if (visit->next_successor < block->successors.count) {
            Block *next = block->successors.items[visit->next_successor++].block;
            if (!node_of(flow, next)->reachable)
                at = discover(flow, search, next, at);
            continue;
        }
        *--finished = block;
        if (at == 0)
            break;
        at = visit->parent;
    }
    flow->reverse_postorder = finished;
    for (uint32_t rank = 0; rank < flow->count; rank++)
        node_of(flow, finished[rank])->rank = rank;
}

/* ---- Dominators, by Georgiadis's semi-NCA method ---- */

/* The least semidominator on the tree path from `from` up to, but not including, the blocks that
 * come no later than `limit`. */
static uint32_t compress_path(const Search *search, uint32_t from, uint32_t limit)
{
    Visit *visits = search->visits;
    uint32_t length = 0;
    for (uint32_t at = from; visits[at].ancestor > limit; at = visits[at].ancestor)
        search->path[length++] = at;
    while (length) {
        Visit *visit = &visits[search->path[--length]];
        const Visit *above = &visits[visit->ancestor];
        if (above->best < visit->best)
            visit->best = above->best;
        visit->ancestor = above->ancestor;
    }
    return visits[from].best;
}

/* Two skips of one length join into one (Myers's scheme), so any climb takes logarithmic time. */
static void set_dominator(const Flow *flow, FlowNode *node, Block *dominator)
{
    const FlowNode *above = node_of(flow, dominator), *far = node_of(flow, above->skip);
    bool joins = above->depth - far->depth == far->depth - node_of(flow, far->skip)->depth;
    node->dominator = dominator;
    node->skip = joins ? far->skip : dominator;
    node->depth = above->depth + 1;
}

static void find_dominators(const Flow *flow, const Search *search)
{
    Visit *visits = search->visits;
    for (uint32_t at = flow->count - 1; at > 0; at--) {
        const Block *block = flow->depth_first[at];
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            const Block *predecessor = block->predecessors.items[i];
            if (!node_of(flow, predecessor)->reachable)
                continue;
            uint32_t from = search->place[predecessor->index];
            uint32_t candidate = from <= at ? from : compress_path(search, from, at);
            if (candidate < visits[at].semidominator)
                visits[at].semidominator = candidate;
        }
        visits[at].best = visits[at].semidominator;
    }
    node_of(flow, flow->depth_first[0])->skip = flow->depth_first[0];
    for (uint32_t at = 1; at < flow->count; at++) {
        uint32_t limit = visits[at].semidominator;
        Block *above = flow->depth_first[visits[at].parent];
        while (search->place[above->index] > limit) {
            const FlowNode *node = node_of(flow, above);
            above = search->place[node->skip->index] > limit ? node->skip : node->dominator;
        }
        set_dominator(flow, node_of(flow, flow->depth_first[at]), above);
    }
}

/* Children follow in reverse postorder, so a block also comes after those that branch forward to
 * it from a sibling's subtree. */
static void order_dominator_tree(const Flow *flow, Arena *arena, size_t block_count)
{
    uint32_t *sizes = ARENA_ARRAY(arena, uint32_t, block_count);
    for (uint32_t rank = flow->count; rank-- > 0;) {
        const Block *block = flow->reverse_postorder[rank];
        sizes[block->index]++;
        if (rank)
            sizes[node_of(flow, block)->dominator->index] += sizes[block->index];
    }
    for (uint32_t rank = 0; rank < flow->count; rank++) {
        Block *block = flow->reverse_postorder[rank];
        FlowNode *node = node_of(flow, block);
        if (rank) {
            FlowNode *parent = node_of(flow, node->dominator);
            node->enter = parent->exit;
            parent->exit += sizes[block->index];
        }
        node->exit = node->enter + 1;
        flow->dominator_preorder[node->enter] = block;
    }
}

bool flow_dominates(const Flow *flow, const Block *above, const Block *below)
{
    const FlowNode *high = node_of(flow, above), *low = node_of(flow, below);
    return above == below ||
           (low->reachable && high->enter <= low->enter && low->enter < high->exit);
}

Block *flow_common_dominator(const Flow *flow, Block *a, Block *b)
{
    assert(node_of(flow, a)->reachable && node_of(flow, b)->reachable);
    while (!flow_dominates(flow, a, b)) {
        const FlowNode *node = node_of(flow, a);
        a = flow_dominates(flow, node->skip, b) ? node->dominator : node->skip;
    }
    return a;
}

/* ---- Loops ---- */

/* Questions about a loop take time in proportion to its depth, so that is bounded. */
enum { DEEPEST_LOOP = 32 };

typedef VECTOR(Block *) BlockList;

static void push_predecessors(Arena *arena, BlockList *work, const Flow *flow, const Block *block,
                              const Block *header)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (flow_dominates(flow, header, block->predecessors.items[i]))
            VECTOR_PUSH(arena, *work, block->predecessors.items[i]);
}

static bool writes_exec(const Block *block)
{
    if (!region_after(block->last))
        return false;
    FOR_EACH_INST (inst, block)
        if (inst->writes & STATE_EXEC)
            return true;
    return false;
}

/* Walks back from the header's back edges. Inner loops have been found, and are taken whole. False
 * if they nest too deeply. */
static bool find_loop(const Flow *flow, Arena *arena, Block *header, BlockList *work)
{
    push_predecessors(arena, work, flow, header, header);
    if (!work->count)
        return true;
    Loop *loop = ARENA_NEW(arena, Loop);
    *loop = (Loop){.header = header, .is_divergent = writes_exec(header)};
    node_of(flow, header)->loop = loop;
    while (work->count) {
        Block *block = VECTOR_POP(*work);
        Loop *inner = node_of(flow, block)->loop;
        if (!inner) {
            node_of(flow, block)->loop = loop;
            loop->is_divergent = loop->is_divergent || writes_exec(block);
            push_predecessors(arena, work, flow, block, header);
            continue;
        }
        for (unsigned depth = 1; inner->parent; inner = inner->parent)
            if (++depth > DEEPEST_LOOP)
                return false;
        if (inner != loop) {
            inner->parent = loop;
            loop->is_divergent |= inner->is_divergent;
            push_predecessors(arena, work, flow, inner->header, header);
        }
    }
    return true;
}

/* Treats every cycle as one that is in no Loop, which the rules are wary of. */
static void forget_loops(Flow *flow)
{
    flow->is_irreducible = true;
    for (uint32_t rank = 0; rank < flow->count; rank++)
        node_of(flow, flow->reverse_postorder[rank])->loop = NULL;
}

/* False if they nest too deeply. */
static bool find_loops(Flow *flow, Arena *arena)
{
    BlockList work = {0};
    for (uint32_t rank = flow->count; rank-- > 0;)
        if (!find_loop(flow, arena, flow->reverse_postorder[rank], &work))
            return false;

    for (uint32_t rank = 0; rank < flow->count; rank++) {
        const Block *block = flow->reverse_postorder[rank];
        Loop *loop = node_of(flow, block)->loop;
        if (loop && loop->header == block)
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
        if (loop && loop->depth > DEEPEST_LOOP)
            return false;
        for (uint32_t i = 0; i < block->successors.count; i++) {
            const Block *next = block->successors.items[i].block;
            flow->is_irreducible |=
                node_of(flow, next)->rank <= rank && !flow_dominates(flow, next, block);
        }
    }
    return true;
}

/* The loop of this depth round `loop`, or `loop` itself if it is no deeper. */
static const Loop *enclosing(const Loop *loop, uint32_t depth)
{
    while (loop && loop->depth > depth)
        loop = loop->parent;
    return loop;
}

bool loop_contains(const Flow *flow, const Loop *loop, const Block *block)
{
    return enclosing(node_of(flow, block)->loop, loop->depth) == loop;
}

bool flow_leaves_divergent_loop(const Flow *flow, const Block *from, const Block *to)
{
    if (flow->is_irreducible)
        return from != to;
    const Loop *entered = node_of(flow, to)->loop;
    for (const Loop *left = node_of(flow, from)->loop; left; left = left->parent) {
        entered = enclosing(entered, left->depth);
        if (entered == left)
            break;
        if (left->is_divergent)
            return true;
    }
    return false;
}

Flow *flow_analyse(const Function *function, Arena *arena)
{
    size_t count = function->blocks.count;
    Flow *flow = ARENA_NEW(arena, Flow);
    if (!count)
        return flow;
    flow->nodes = ARENA_ARRAY(arena, FlowNode, count);
    flow->depth_first = ARENA_ARRAY(arena, Block *, count);
    flow->reverse_postorder = ARENA_ARRAY(arena, Block *, count);
    flow->dominator_preorder = ARENA_ARRAY(arena, Block *, count);
    Search search = {.visits = ARENA_ARRAY(arena, Visit, count),
                     .place = ARENA_ARRAY(arena, uint32_t, count),
                     .path = ARENA_ARRAY(arena, uint32_t, count)};
    search_depth_first(flow, &search, function);
    find_dominators(flow, &search);
    order_dominator_tree(flow, arena, count);
    if (!find_loops(flow, arena))
        forget_loops(flow);
    return flow;
}
