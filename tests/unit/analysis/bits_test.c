/* Known and demanded bits against evaluation, on random straight-line functions. */
#include "analysis/demanded_bits.h"
#include "analysis/known_bits.h"
#include "base/bits.h"
#include "ir/edit.h"
#include "ir/meaning.h"
#include "support/unit.h"

enum { INPUTS = 2, VALUES = 8, FUNCTIONS = 6000, RUNS = 8 };

typedef struct Trial {
    Function function;
    Block block;
    TermCache terms;
    uint64_t random;
    Op ops[OP_COUNT];
    unsigned op_count;
} Trial;

static uint32_t next(Trial *trial)
{
    trial->random = hash_mix(trial->random, 1);
    return (uint32_t)trial->random;
}

/* Small numbers, runs of ones and their neighbours, or anything. */
static uint32_t edge_value(Trial *trial)
{
    uint32_t run = (uint32_t)low_mask(next(trial) % 33), any = next(trial);
    uint32_t choices[] = {any % 33, run, ~run, run + 1, run << any % 32, any & run, any};
    return choices[next(trial) % COUNT_OF(choices)];
}

/* Those that make one integer register from others, within a lane. */
static void choose_operations(Trial *trial)
{
    for (Op op = 1; op < OP_COUNT; op++) {
        const Signature *signature = &operations[op].signature;
        bool fits = (signature->dst[0] == TYPE_B16 || signature->dst[0] == TYPE_B32) &&
                    !(operations[op].traits & (TRAIT_EFFECTS | TRAIT_CROSS_LANE));
        for (unsigned i = 0; i < signature->src_count; i++)
            fits &= !type_is_float(signature->src[i]) && lane_bits(signature->src[i]) <= 32;
        if (fits)
            trial->ops[trial->op_count++] = op;
    }
}

static Operand random_source(Trial *trial, unsigned below)
{
    if (next(trial) % 5 < 2)
        return immediate32(edge_value(trial));
    unsigned index = next(trial) % 2 ? below - 1 : next(trial) % below;
    Operand source = virtual_register(trial->function.regs.items[index]);
    if (next(trial) % 8 == 0)
        source.sel = (uint8_t)(next(trial) % SEL_COUNT);
    return source;
}

/* Inputs have no def. The last value is read by something that needs all of it. */
static void make_function(Trial *trial, Arena *arena)
{
    Function *function = &trial->function;
    *function = (Function){.arena = arena, .terms = &trial->terms};
    trial->terms = (TermCache){.arena = arena};
    function->target = gpu_named(next(trial) % 2 ? "gfx900" : "gfx1030");
    trial->block = (Block){0};
    ir_append_block(function, &trial->block);
    for (unsigned i = 0; i < VALUES; i++) {
        Reg *reg = ARENA_NEW(arena, Reg);
        reg->class = class_for(&function->target, BANK_VGPR, 2);
        ir_add_new_register(function, reg);
        if (i < INPUTS)
            continue;
        Op op = trial->ops[next(trial) % trial->op_count];
        Inst draft = {.form = {.op = (uint16_t)op}, .traits = operations[op].traits};
        ir_allocate_operands(arena, &draft, 1, operations[op].signature.src_count, 0);
        draft.dst[0] = (Operand){.kind = OPERAND_VIRTUAL, .flags = OPERAND_DEF, .reg = reg};
        FOR_EACH_SOURCE (source, &draft)
            *source = random_source(trial, i);
        if (lane_bits(operations[op].signature.src[2]) == 1)
            draft.src[2] = virtual_register(function->regs.items[0]);
        ir_append(function, &trial->block, &draft);
    }
    Inst sink = {.traits = TRAIT_GENERIC | TRAIT_EFFECTS};
    ir_allocate_operands(arena, &sink, 0, 1, 0);
    sink.src[0] = virtual_register(VECTOR_LAST(function->regs));
    ir_append(function, &trial->block, &sink);
}

/* Computes the values from `first` on. */
static void run(const Function *function, Bits values[VALUES], unsigned first)
{
    for (unsigned i = first; i < VALUES; i++) {
        const Inst *inst = function->regs.items[i]->def;
        Computation computation = inst_computation(function, inst);
        Bits sources[MAX_SOURCES] = {{0}};
        for (unsigned j = 0; j < inst->src_count; j++) {
            Operand source = inst->src[j];
            sources[j] =
                is_virtual(source) ? values[source.reg->index] : (Bits){(uint32_t)source.value, 0};
        }
        values[i] = evaluate_computation(&computation, 0, sources);
    }
}

static void for_each_run(unsigned (*check)(Trial *, const Bits[VALUES]), unsigned least_found)
{
    Trial trial = {.random = 1};
    Arena arena = {0};
    unsigned found = 0;
    choose_operations(&trial);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        arena_reset(&arena);
        make_function(&trial, &arena);
        for (unsigned j = 0; j < RUNS; j++) {
            Bits values[VALUES] = {{edge_value(&trial), 0}, {edge_value(&trial), 0}};
            run(&trial.function, values, INPUTS);
            found += check(&trial, values);
        }
    }
    arena_free(&arena);
    /* An analysis that knew nothing would pass every other assertion. */
    assert_true(found / (FUNCTIONS * RUNS) >= least_found);
}

static unsigned check_known(Trial *trial, const Bits values[VALUES])
{
    KnownBits *bits =
        known_bits_new(&trial->function, BANK_SGPR | BANK_VGPR, trial->function.arena);
    unsigned found = 0;
    for (unsigned i = VALUES; i-- > INPUTS;) {
        Known known = known_bits_of(bits, virtual_register(trial->function.regs.items[i]));
        assert_int_equal(values[i].value & known.zeros, 0);
        assert_int_equal(~values[i].value & known.ones, 0);
        assert_in_range(values[i].value, known.min, known.max);
        found += count_ones(known.zeros | known.ones);
    }
    return found;
}

static bool is_listed(const DemandedBits *demand, const Inst *inst)
{
    for (unsigned i = 0; i < demand->user_count; i++) {
        if (demand->users[i] == inst)
            return true;
    }
    return false;
}

static unsigned check_demanded(Trial *trial, const Bits values[VALUES])
{
    const Function *function = &trial->function;
    unsigned index = INPUTS + next(trial) % (VALUES - INPUTS - 1);
    DemandedBits demand;
    demanded_bits_of(function->regs.items[index], &demand);

    Bits changed[VALUES];
    memcpy(changed, values, sizeof changed);
    changed[index].value ^= next(trial) & ~demand.bits;
    run(function, changed, index + 1);
    for (unsigned i = index + 1; i < VALUES; i++) {
        if (i == VALUES - 1 || !is_listed(&demand, function->regs.items[i]->def))
            assert_int_equal((changed[i].value ^ values[i].value) & ~values[i].undefined, 0);
    }
    return function->regs.items[index]->uses ? count_ones((uint32_t)~demand.bits) : 0;
}

static void known_bits_hold_for_every_input(void **state)
{
    (void)state;
    for_each_run(check_known, 40);
}

static void undemanded_bits_reach_only_the_listed_users(void **state)
{
    (void)state;
    for_each_run(check_demanded, 5);
}

static void a_long_sum_of_bytes_stays_small(void **state)
{
    (void)state;
    Known byte = known_bounded(32, 0, 0xff), sum = byte;
    for (unsigned i = 1; i < 256; i++)
        sum = known_of_node(&(Node){PRIM_ADD, 32, 32}, &sum, &byte, &(Known){0});
    assert_int_equal(sum.max, 256 * 255);
    assert_int_equal(sum.zeros, 0xffff0000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_bits_hold_for_every_input),
        cmocka_unit_test(undemanded_bits_reach_only_the_listed_users),
        cmocka_unit_test(a_long_sum_of_bytes_stays_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
