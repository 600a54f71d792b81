/* Dominators, loops and the lives of VCC and SCC. */
#include "analysis/flow.h"
#include "analysis/liveness.h"
#include "base/bits.h"
#include "ir/edit.h"
#include "support/sample.h"

enum { BLOCKS = 12 };

static void make_random_graph(Function *function, uint64_t seed)
{
    for (unsigned i = 0; i < BLOCKS; i++)
        ir_append_block(function, ARENA_NEW(function->arena, Block));
    FOR_EACH_BLOCK (block, function) {
        for (unsigned edge = 0; edge < 2; edge++) {
            seed = hash_mix(seed, edge + 1);
            if (seed % 8)
                ir_add_edge(function, block, function->blocks.items[seed / 8 % BLOCKS], 0);
        }
    }
}

/* The blocks that the entry reaches without passing `avoided`, one bit each. */
static unsigned reached_without(const Function *function, const Block *avoided)
{
    unsigned reached = avoided != function->blocks.items[0];
    for (unsigned round = 0; round < BLOCKS; round++)
        FOR_EACH_BLOCK (block, function)
            for (uint32_t i = 0; (reached >> block->index & 1) && i < block->successors.count; i++)
                if (block->successors.items[i].block != avoided)
                    reached |= 1U << block->successors.items[i].block->index;
    return reached;
}

static void dominance_agrees_with_its_definition(void **state)
{
    (void)state;
    Arena arena = {0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        arena_reset(&arena);
        Function function = {.arena = &arena};
        make_random_graph(&function, seed);
        const Flow *flow = flow_analyse(&function, &arena);
        unsigned reachable = reached_without(&function, NULL);
        assert_int_equal(flow->count, count_ones(reachable));
        FOR_EACH_BLOCK (above, &function) {
            unsigned cut_off = reachable & ~reached_without(&function, above);
            FOR_EACH_BLOCK (below, &function)
                assert_int_equal(flow_dominates(flow, above, below),
                                 above == below || (cut_off >> below->index & 1));
        }
    }
    arena_free(&arena);
}

/* Each block branches from one of the three before it, which makes a deep tree that forks. */
static void the_common_dominator_is_the_nearest(void **state)
{
    (void)state;
    enum { TREE_BLOCKS = 300 };
    Arena arena = {0};
    Function function = {.arena = &arena};
    for (unsigned i = 0; i < TREE_BLOCKS; i++) {
        ir_append_block(&function, ARENA_NEW(&arena, Block));
        if (i)
            ir_add_edge(&function, function.blocks.items[i > 3 ? i - 1 - hash_mix(i, 0) % 3 : 0],
                        function.blocks.items[i], 0);
    }
    const Flow *flow = flow_analyse(&function, &arena);
    FOR_EACH_BLOCK (a, &function) {
        FOR_EACH_BLOCK (b, &function) {
            const Block *x = a, *y = b;
            while (x != y) {
                const Block **later = x->index > y->index ? &x : &y;
                *later = (*later)->predecessors.items[0];
            }
            assert_ptr_equal(flow_common_dominator(flow, a, b), x);
        }
    }
    arena_free(&arena);
}

/* Whether the innermost of this many nested loops is found. */
static bool finds_nest(unsigned depth)
{
    Arena arena = {0};
    Function function = {.arena = &arena};
    for (unsigned i = 0; i <= 2 * depth; i++)
        ir_append_block(&function, ARENA_NEW(&arena, Block));
    Block **blocks = function.blocks.items;
    for (unsigned i = 0; i < 2 * depth; i++)
        ir_add_edge(&function, blocks[i], blocks[i + 1], 0);
    for (unsigned i = 1; i <= depth; i++)
        ir_add_edge(&function, blocks[2 * depth + 1 - i], blocks[i], 0);
    const Flow *flow = flow_analyse(&function, &arena);
    bool found = flow_node(flow, blocks[depth])->loop;
    assert_int_equal(flow_leaves_divergent_loop(flow, blocks[depth], blocks[2 * depth]), !found);
    arena_free(&arena);
    return found;
}

static void a_very_deep_nest_is_taken_for_the_worst(void **state)
{
    (void)state;
    assert_true(finds_nest(32));
    assert_false(finds_nest(33));
}

static const char nested_loops[] = "bb.0:\n"
                                   "S_CMP_EQ_U32 0, 0, implicit-def $scc\n"
                                   "bb.1:\n"
                                   "S_NOP 0\n"
                                   "bb.2:\n"
                                   "S_CBRANCH_SCC1 %bb.2, implicit $scc\n"
                                   "bb.3:\n"
                                   "$vcc_lo = S_MOV_B32 0\n"
                                   "$exec = S_MOV_B64 -1\n"
                                   "S_CBRANCH_VCCZ %bb.1, implicit $vcc\n"
                                   "bb.4:\n"
                                   "S_ENDPGM 0\n";

static void only_a_loop_that_writes_exec_is_divergent(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", nested_loops);
    const Flow *flow = flow_analyse(sample.function, &sample.arena);
    Block **blocks = sample.function->blocks.items;
    assert_int_equal(flow_node(flow, blocks[2])->loop->depth, 2);
    assert_ptr_equal(flow_node(flow, blocks[2])->loop->parent, flow_node(flow, blocks[3])->loop);
    assert_false(flow_leaves_divergent_loop(flow, blocks[2], blocks[3]));
    assert_true(flow_leaves_divergent_loop(flow, blocks[2], blocks[4]));
    assert_false(flow_leaves_divergent_loop(flow, blocks[0], blocks[2]));
    sample_free(&sample);
}

static void liveness_goes_round_loops_and_past_partial_writes(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", nested_loops);
    const Liveness *liveness = liveness_analyse(sample.function, &sample.arena);
    assert_int_equal(live_before(liveness, sample_inst(&sample, 0)), STATE_VCC);
    assert_int_equal(live_after(liveness, sample_inst(&sample, 5)), STATE_VCC | STATE_SCC);
    assert_int_equal(live_before(liveness, sample_inst(&sample, 6)), 0);
    assert_int_equal(sample_inst(&sample, 3)->region, sample_inst(&sample, 4)->region);
    assert_int_not_equal(sample_inst(&sample, 3)->region, sample_inst(&sample, 5)->region);
    sample_free(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dominance_agrees_with_its_definition),
        cmocka_unit_test(the_common_dominator_is_the_nearest),
        cmocka_unit_test(a_very_deep_nest_is_taken_for_the_worst),
        cmocka_unit_test(only_a_loop_that_writes_exec_is_divergent),
        cmocka_unit_test(liveness_goes_round_loops_and_past_partial_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
