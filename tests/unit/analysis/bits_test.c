/* Known and demanded bits against evaluation, on random straight-line functions. */
#include "analysis/demanded_bits.h"
#include "analysis/known_bits.h"
#include "base/bits.h"
#include "ir/edit.h"
#include "isa/meaning.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { INPUTS = 2, VALUES = 8, FUNCTIONS = 6000, RUNS = 8 };

typedef struct Sample {
    Function function;
    Block block;
    uint64_t random;
    Op ops[OP_COUNT];
    unsigned op_count;
} Sample;

static uint32_t next(Sample *sample)
{
    sample->random = hash_mix(sample->random, 1);
    return (uint32_t)sample->random;
}

/* Small numbers, runs of ones and their neighbours, or anything. */
static uint32_t edge_value(Sample *sample)
{
    uint32_t run = (uint32_t)low_mask(next(sample) % 33), any = next(sample);
    uint32_t choices[] = {any % 33, run, ~run, run + 1, run << any % 32, any & run, any};
    return choices[next(sample) % COUNT_OF(choices)];
}

static void choose_operations(Sample *sample)
{
    static const Op others[] = {V_NOT_B32,     V_BFE_U32,       V_BFE_I32,    V_BFI_B32,
                                V_MED3_I32,    V_MOV_B32,       V_MUL_HI_U32, V_ALIGNBIT_B32,
                                V_CNDMASK_B32, V_CVT_F32_UBYTE0};
    Operand operands[MAX_SOURCES + 1] = {{0}};
    for (Op op = 1; op < OP_COUNT; op++) {
        Inst inst = {
            .form = {.op = (uint16_t)op}, .dst = operands, .src = operands, .extra = operands};
        Formula formula;
        if (formula_of(&inst, &formula))
            sample->ops[sample->op_count++] = op;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        sample->ops[sample->op_count++] = others[i];
}

static Operand random_source(Sample *sample, unsigned below)
{
    if (next(sample) % 5 < 2)
        return immediate32(edge_value(sample));
    unsigned index = next(sample) % 2 ? below - 1 : next(sample) % below;
    Operand source = virtual_register(sample->function.regs.items[index]);
    if (next(sample) % 8 == 0)
        source.sel = (uint8_t)(next(sample) % SEL_COUNT);
    return source;
}

/* Inputs have no def. The last value is read by something that needs all of it. */
static void make_function(Sample *sample, Arena *arena)
{
    Function *function = &sample->function;
    *function = (Function){.arena = arena};
    target_find(next(sample) % 2 ? TEXT("gfx900") : TEXT("gfx1030"), &function->target);
    sample->block = (Block){0};
    ir_append_block(function, &sample->block);
    for (unsigned i = 0; i < VALUES; i++) {
        Reg *reg = ARENA_NEW(arena, Reg);
        reg->class = class_for(&function->target, BANK_VGPR, 2);
        ir_add_new_register(function, reg);
        if (i < INPUTS)
            continue;
        Op op = sample->ops[next(sample) % sample->op_count];
        Inst draft = {.form = {.op = (uint16_t)op}, .traits = operations[op].traits};
        ir_allocate_operands(arena, &draft, 1, operations[op].signature.src_count, 0);
        draft.dst[0] = (Operand){.kind = OPERAND_VIRTUAL, .flags = OPERAND_DEF, .reg = reg};
        FOR_EACH_SOURCE (source, &draft)
            *source = random_source(sample, i);
        ir_append(function, &sample->block, &draft);
    }
    Inst sink = {.traits = TRAIT_GENERIC | TRAIT_EFFECTS};
    ir_allocate_operands(arena, &sink, 0, 1, 0);
    sink.src[0] = virtual_register(VECTOR_LAST(function->regs));
    ir_append(function, &sample->block, &sink);
}

/* Computes the values from `first` on. */
static void run(const Function *function, Bits values[VALUES], unsigned first)
{
    for (unsigned i = first; i < VALUES; i++) {
        const Inst *inst = function->regs.items[i]->def;
        Computation computation = {.target = &function->target, .form = inst->form};
        Bits sources[MAX_SOURCES] = {{0}};
        for (unsigned j = 0; j < inst->src_count; j++) {
            Operand source = inst->src[j];
            computation.src[j].sel = source.sel;
            sources[j] =
                is_virtual(source) ? values[source.reg->index] : (Bits){(uint32_t)source.value, 0};
            if (type_of_source(inst, j) == TYPE_MASK)
                sources[j] = (Bits){is_virtual(source) ? values[0].value & 1 : 1, 0};
        }
        values[i] = meaning_evaluate(&computation, sources, (Bits){0}).dst[0];
    }
}

static void for_each_run(unsigned (*check)(Sample *, const Bits[VALUES]), unsigned least_found)
{
    Sample sample = {.random = 1};
    Arena arena = {0};
    unsigned found = 0;
    choose_operations(&sample);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        arena_reset(&arena);
        make_function(&sample, &arena);
        for (unsigned j = 0; j < RUNS; j++) {
            Bits values[VALUES] = {{edge_value(&sample), 0}, {edge_value(&sample), 0}};
            run(&sample.function, values, INPUTS);
            found += check(&sample, values);
        }
    }
    arena_free(&arena);
    /* An analysis that knew nothing would pass every other assertion. */
    assert_true(found / (FUNCTIONS * RUNS) >= least_found);
}

static unsigned check_known(Sample *sample, const Bits values[VALUES])
{
    KnownBits *bits = known_bits_new(&sample->function, sample->function.arena);
    unsigned found = 0;
    for (unsigned i = VALUES; i-- > INPUTS;) {
        Known known = known_bits_of(bits, virtual_register(sample->function.regs.items[i]));
        assert_int_equal(values[i].value & known.zeros, 0);
        assert_int_equal(~values[i].value & known.ones, 0);
        assert_true(values[i].value <= known.max);
        found += count_ones(known.zeros | known.ones);
    }
    return found;
}

static bool is_listed(const Demand *demand, const Inst *inst)
{
    for (unsigned i = 0; i < demand->user_count; i++) {
        if (demand->users[i] == inst)
            return true;
    }
    return false;
}

static unsigned check_demanded(Sample *sample, const Bits values[VALUES])
{
    const Function *function = &sample->function;
    unsigned index = INPUTS + next(sample) % (VALUES - INPUTS - 1);
    Demand demand;
    demanded_bits_of(function->regs.items[index], &demand);

    Bits changed[VALUES];
    memcpy(changed, values, sizeof changed);
    changed[index].value ^= next(sample) & ~demand.bits;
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
    Known byte = known_step(STEP_AND, NOTHING_KNOWN, known_constant(0xff)), sum = byte;
    for (unsigned i = 1; i < 256; i++)
        sum = known_step(STEP_ADD, sum, byte);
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
