/* Each analysis against evaluation, for every row of the table in its forms, modifiers and modes.
 */
#include "analysis/demanded.h"
#include "analysis/formula.h"
#include "analysis/known.h"
#include "analysis/provenance.h"
#include "ir/meaning.h"
#include "support/primitives.h"

enum { FORMS_OF_EACH = 40, ROUNDS = 12 };

/* `term` is what the analyses see, and `running` is the same under some mode. */
typedef struct Trial {
    uint64_t random;
    Op op;
    const Term *term, *running;
    Bits inputs[INPUT_COUNT];
} Trial;

static uint64_t next(Trial *trial)
{
    return random_word(&trial->random);
}

static Computation random_computation(Trial *trial, const Target *target, Form form)
{
    Computation computation = computation_plain(target, (FpMode){0}, form);
    Layout layout = form_layout(form);
    if (form_is_dpp(form))
        computation.dpp = (Dpp){DPP_QUAD_PERM, 15, 15, 1};
    if (next(trial) % 2)
        return computation;
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        if (!(layout.modified_sources >> i & 1))
            continue;
        computation.src[i].modifiers = (uint8_t)(next(trial) & next(trial) % MODIFIER_DPP);
        computation.src[i].sel =
            (uint8_t)(layout.fields & FIELD_SRC_SEL ? next(trial) % SEL_COUNT : 0);
    }
    computation.clamp = layout.fields & FIELD_CLAMP && next(trial) % 2;
    computation.omod = (uint8_t)(layout.fields & FIELD_OMOD ? next(trial) % 4 : 0);
    computation.dst.modifiers =
        (uint8_t)(layout.fields & FIELD_OP_SEL ? next(trial) & MODIFIER_OP_SEL : 0);
    if (layout.fields & FIELD_DST_SEL) {
        computation.dst.sel = (uint8_t)(next(trial) % SEL_COUNT);
        computation.unused = (uint8_t)(next(trial) % UNUSED_COUNT);
    }
    return computation;
}

static void expect(const Trial *trial, bool holds)
{
    if (!holds)
        fail_msg("%.*s", TEXT_ARGS(op_name(trial->op)));
}

static bool try_form(Trial *trial, Form form, const Target *target, bool (*check)(Trial *))
{
    Arena arena = {0};
    Computation computation = random_computation(trial, target, form);
    trial->term = meaning_expand(&computation, &arena);
    uint64_t bits = next(trial);
    computation.mode = (FpMode){bits & 1, bits & 2, bits & 4, bits & 8, bits & 16, bits & 32};
    trial->running = meaning_expand(&computation, &arena);
    bool found = false;
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < INPUT_COUNT; i++)
            trial->inputs[i] = (Bits){edge_value(&trial->random, next(trial) % 2 ? 32 : 64), 0};
        found |= check(trial);
    }
    arena_free(&arena);
    return found;
}

/* A check says whether the analysis found anything out. One that never did would pass the rest. */
static void for_every_row(bool (*check)(Trial *), const Op *surely_found)
{
    static const char *const gpus[] = {"hawaii",  "fiji",    "gfx900", "gfx950",
                                       "gfx1012", "gfx1100", "gfx1200"};
    Trial trial = {0};
    for (trial.op = 1; trial.op < OP_COUNT; trial.op++) {
        bool found = false;
        for (unsigned i = 0; i < FORMS_OF_EACH && !(operations[trial.op].traits & TRAIT_GENERIC);
             i++) {
            Target target = gpu_named(gpus[i % COUNT_OF(gpus)]);
            Form form = form_for(&target, trial.op, (Encoding)(next(&trial) % ENCODING_COUNT));
            if (!form_exists(&target, form))
                form = form_for(&target, trial.op, ENCODING_E64);
            if (!form_exists(&target, form))
                form = form_for(&target, trial.op, ENCODING_FIXED);
            found |= try_form(&trial, form, &target, check);
        }
        expect(&trial, found || !op_is_among(trial.op, surely_found));
    }
}

static Bits result_of(const Trial *trial, unsigned result)
{
    return term_evaluate_lane(trial->running, result, trial->inputs);
}

/* ---- Known bits and ranges ---- */

static Known something_true_of(Trial *trial, unsigned width, uint64_t value)
{
    Known known = known_constant(width, value);
    for (uint64_t others = next(trial) % 3; others; others--) {
        uint64_t other =
            next(trial) % 2 ? value + next(trial) % 64 - 32 : edge_value(&trial->random, 64);
        known = known_join(known, known_constant(width, other));
    }
    return known;
}

static bool check_known(Trial *trial)
{
    Known inputs[INPUT_COUNT];
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        if (known_inputs_needed(trial->term) >> i & 1)
            inputs[i] =
                something_true_of(trial, trial->term->input_widths[i], trial->inputs[i].value);
    Known known = known_of_term(trial->term, inputs);
    Bits result = result_of(trial, 0);
    /* Through a float, evaluation may call more bits undefined than are. */
    result.undefined = trial->term->primitives >> PRIM_FLUSH ? 0 : result.undefined;
    int64_t as_signed = sign_extend(result.value, known.width);
    expect(trial, !((result.value | result.undefined) & known.zeros) &&
                      !((~result.value | result.undefined) & known.ones));
    expect(trial, result.value >= known.min && result.value <= known.max);
    expect(trial, as_signed >= known.signed_min && as_signed <= known.signed_max);
    return (known.zeros | known.ones) && !known_is_constant(known);
}

static void known_bits_and_ranges_hold(void **state)
{
    (void)state;
    for_every_row(check_known, OPS(S_BFE_U32, V_BFE_I32, V_PERM_B32, V_SAD_U8, V_PK_ADD_U16,
                                   V_MAD_U64_U32, V_MBCNT_LO_U32_B32, V_FFBH_U32, V_MED3_I32));
}

/* ---- Demanded bits ---- */

static ConstantSources some_constants(Trial *trial, unsigned but)
{
    ConstantSources constants = {0};
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (i != but && next(trial) % 4)
            set_constant_source(&constants, i, trial->inputs[i].value);
    return constants;
}

static bool check_demanded(Trial *trial)
{
    unsigned source = (unsigned)(next(trial) % operations[trial->op].signature.src_count);
    ConstantSources constants = some_constants(trial, source);
    uint64_t wanted[MAX_TERM_RESULTS] = {edge_value(&trial->random, 64), next(trial) % 2,
                                         next(trial) % 2};
    uint64_t demanded = demanded_of_input(trial->term, &constants, wanted, source);

    Trial changed = *trial;
    changed.inputs[source].value ^= next(trial) & ~demanded;
    for (unsigned i = 0; i < MAX_TERM_RESULTS; i++) {
        Bits before = result_of(trial, i), after = result_of(&changed, i);
        uint64_t lost = (before.value ^ after.value) | after.undefined;
        expect(trial, !(lost & wanted[i] & ~before.undefined));
    }
    return demanded && demanded != low_mask(trial->term->input_widths[source]);
}

static void undemanded_bits_change_nothing_wanted(void **state)
{
    (void)state;
    for_every_row(check_demanded, OPS(S_BFE_U32, V_PERM_B32, V_ALIGNBIT_B32, V_CVT_F32_UBYTE2,
                                      V_LSHLREV_B64, V_PK_MAD_U16, V_CMP_CLASS_F32));
}

/* ---- Provenance ---- */

static uint64_t copied_bits(const Trial *trial, BitCopy copy)
{
    uint64_t input = trial->inputs[copy.input].value;
    if (copy.is_sign)
        return input >> copy.shift & 1 ? copy.mask : 0;
    return (copy.shift < 0 ? input << -copy.shift : input >> copy.shift) & copy.mask;
}

static bool check_provenance(Trial *trial)
{
    ConstantSources constants = some_constants(trial, (unsigned)(next(trial) % MAX_SOURCES));
    uint64_t wanted = next(trial) % 2 ? UINT64_MAX : edge_value(&trial->random, 64);
    Provenance provenance;
    if (!provenance_of(trial->term, &constants, wanted, &provenance))
        return false;
    uint64_t value = provenance.ones;
    for (unsigned i = 0; i < provenance.count; i++)
        value |= copied_bits(trial, provenance.copies[i]);
    Bits result = result_of(trial, 0);
    expect(trial, !(((result.value & wanted) ^ value) & ~provenance.undefined));
    expect(trial, (result.undefined & wanted) == provenance.undefined);
    return provenance.count;
}

static void bits_come_from_where_they_are_said_to(void **state)
{
    (void)state;
    for_every_row(check_provenance, OPS(S_BFE_I32, V_PERM_B32, V_ALIGNBYTE_B32, S_PACK_LH_B32_B16,
                                        V_PK_LSHRREV_B16, V_ASHRREV_I64, V_BFI_B32, V_MOV_B32));
}

/* ---- Formulas ---- */

static uint32_t apply_step(const Function *function, Step step, uint32_t a, uint32_t b)
{
    return step == STEP_SUB ? a - b : step == STEP_MUL ? a * b : step_fold(function, step, a, b);
}

static void formulas_give_what_their_operations_do(void **state)
{
    (void)state;
    Arena arena = {0};
    Function function = {.target = gpu_named("gfx1030"), .terms = &(TermCache){.arena = &arena}};
    Operand operands[1 + MAX_SOURCES] = {0};
    Inst inst = {.dst = operands,
                 .src = operands + 1,
                 .extra = operands + 1 + MAX_SOURCES,
                 .block = &(Block){.function = &function}};
    Trial trial = {0};
    unsigned found = 0;
    for (trial.op = 1; trial.op < OP_COUNT; trial.op++) {
        Formula formula;
        inst.form.op = (uint16_t)trial.op;
        if (!formula_of(&inst, &formula) || formula.width != 32)
            continue;
        found++;
        for (unsigned round = 0; round < ROUNDS; round++) {
            uint64_t sources[MAX_SOURCES];
            for (unsigned i = 0; i < MAX_SOURCES; i++)
                inst.src[i].value = (int64_t)(sources[i] = (uint32_t)edge_value(&trial.random, 64));
            uint32_t value = apply_step(&function, formula.first, (uint32_t)formula.a->value,
                                        (uint32_t)formula.b->value);
            if (formula.c)
                value = apply_step(&function, formula.second, value, (uint32_t)formula.c->value);
            expect(&trial, meaning_fold(op_term(&function, trial.op), sources).value == value);
        }
    }
    assert_true(found > 50);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_bits_and_ranges_hold),
        cmocka_unit_test(undemanded_bits_change_nothing_wanted),
        cmocka_unit_test(bits_come_from_where_they_are_said_to),
        cmocka_unit_test(formulas_give_what_their_operations_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
