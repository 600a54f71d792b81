/* Meanings against values worked by hand from AMD's ISA manuals and pseudocode. */
#include "base/vector.h"
#include "isa/meaning.h"
#include "support/unit.h"

#include <inttypes.h>

enum { ONE = 0x3f800000, TWO = 0x40000000, HALF = 0x3f000000, QNAN = 0x7fc00000 };
enum { SNAN_F32 = 0x7fa00000, INFINITE = 0x7f800000, LEAST_NORMAL = 0x00800000 };
enum { NEG = MODIFIER_NEG, ABS = MODIFIER_ABS, NEG_HI = MODIFIER_NEG_HI };
enum { OP_SEL = MODIFIER_OP_SEL, OP_SEL_HI = MODIFIER_OP_SEL_HI };
#define MINUS UINT32_C(0x80000000)

/* Unless it says otherwise: on gfx900, in IEEE mode, with denormals and DX10 clamp. */
typedef struct Example {
    Op op;
    uint64_t inputs[INPUT_COUNT], result;
    bool flag;
    uint64_t undefined; /* bits of the result that must be */
    bool flag_undefined;
    const char *gpu;
    bool clamp, no_ieee, no_dx10_clamp, flush_inputs, flush_outputs;
    Omod omod;
    uint8_t immediate;
    uint8_t modifiers[MAX_SOURCES];
} Example;

#define GIVES(op, result, ...) op, {__VA_ARGS__}, result
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static void check(const Example *example)
{
    Target target = gpu_named(example->gpu ? example->gpu : "gfx900");
    FpMode mode = {!example->no_ieee,       !example->no_dx10_clamp, !example->flush_inputs,
                   !example->flush_outputs, !example->flush_inputs,  !example->flush_outputs};
    Form form = form_for(&target, example->op, ENCODING_FIXED);
    if (!form_exists(&target, form))
        form = form_for(&target, example->op, ENCODING_E32);
    Computation computation = computation_plain(&target, mode, form);
    computation.omod = (uint8_t)example->omod;
    computation.clamp = example->clamp;
    computation.immediate = example->immediate;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        computation.src[i].modifiers = example->modifiers[i];
    Bits inputs[INPUT_COUNT];
    for (unsigned i = 0; i < INPUT_COUNT; i++)
        inputs[i] = (Bits){example->inputs[i], 0};
    Bits first = evaluate_computation(&computation, 0, inputs);
    uint64_t result = first.value & ~first.undefined;
    Bits flag = evaluate_computation(&computation, 1, inputs);
    const Operation *operation = &operations[example->op];
    bool is_right = result == example->result && !(example->undefined & ~first.undefined);
    if (operation->signature.dst_count > 1)
        is_right &= example->flag_undefined ? flag.undefined
                                            : !flag.undefined && flag.value == example->flag;
    if (!is_right)
        fail_msg("%.*s of 0x%" PRIx64 ", 0x%" PRIx64 " gave 0x%" PRIx64 " and %" PRIu64,
                 TEXT_ARGS(op_name(example->op)), inputs[0].value, inputs[1].value, result,
                 flag.value);
}

#define EXAMPLES(name, ...)                              \
    static void name(void **state)                       \
    {                                                    \
        (void)state;                                     \
        static const Example examples[] = {__VA_ARGS__}; \
        for (size_t i = 0; i < COUNT_OF(examples); i++)  \
            check(&examples[i]);                         \
    }

// clang-format off
EXAMPLES(shifts_and_fields,
    {GIVES(V_LSHLREV_B32, 0x2, 33, 1)},
    {GIVES(V_LSHLREV_B16, 0x2, 17, 0x10001)},
    {GIVES(V_ASHRREV_I16, 0xff80, 8, 0x8000)},
    {GIVES(V_BFE_U32, 0, 0x12345678, 0, 32)},
    {GIVES(V_BFE_U32, 0x1, 0x12345678, 28, 8)},
    {GIVES(V_BFE_I32, 0xfffffff8, 0x82345678, 28, 8)},
    {GIVES(S_BFE_U32, 0x56, 0x12345678, 0x80008), true},
    {GIVES(S_BFE_I32, 0xffffff87, 0x8765, 0x80008), true},
    {GIVES(S_BFE_U64, 0, 0x12345678, 0x80020), false},
    {GIVES(V_BFM_B32, 0xf0, 4, 36)},
    {GIVES(V_ALIGNBYTE_B32, 0x44aabbcc, 0x11223344, 0xaabbccdd, 5)},
    {GIVES(V_PERM_B32, 0x00ff44dd, 0x11223344, 0xaabbccdd, 0x0c0d0400)},
    {GIVES(V_PERM_B32, 0x0000ffff, 0x11223344, 0xaabbccdd, 0x0b0a0908)},
    {GIVES(S_PACK_LH_B32_B16, 0xaabb3344, 0x11223344, 0xaabbccdd)},
    {GIVES(S_WQM_B32, 0xf00f0, 0x80010), true})

EXAMPLES(bit_counts,
    {GIVES(V_FFBH_U32, 0xffffffff, 0)},
    {GIVES(V_FFBH_U32, 16, 0xffff)},
    {GIVES(V_FFBH_I32, 0xffffffff, 0xffffffff)},
    {GIVES(V_FFBH_I32, 1, 0x40000000)},
    {GIVES(V_FFBH_I32, 28, 0xfffffff0)},
    {GIVES(V_FFBL_B32, 16, 0x10000)},
    {GIVES(S_FLBIT_I32_B64, 32, 0x80000000)},
    {GIVES(S_BCNT0_I32_B32, 0, 0xffffffff), false},
    {GIVES(V_BCNT_U32_B32, 26, 0xcccccccc, 10)})

EXAMPLES(carries_and_scc,
    {GIVES(V_ADDC_U32, 0, 0xffffffff, 0, 1), true},
    {GIVES(V_SUBBREV_U32, 0xffffffff, 5, 5, 1), true},
    {GIVES(V_ADD_CO_U32, 0xffffffff, 0xffffffff, 2), true, .clamp = true},
    {GIVES(S_ADD_U32, 0x80000000, 0x7fffffff, 1), false},
    {GIVES(S_ADD_I32, 0x80000000, 0x7fffffff, 1), true},
    {GIVES(S_SUB_I32, 0xffffffff, 0, 1), false},
    {GIVES(S_SUBB_U32, 0, 1, 0, 1), false},
    {GIVES(S_LSHL2_ADD_U32, 1, 0x40000000, 1), true},
    {GIVES(S_MIN_I32, 0xffffffff, 0xffffffff, 1), true},
    {GIVES(S_MIN_U32, 1, 0xffffffff, 1), false},
    {GIVES(S_ABSDIFF_I32, 0x7fffffff, 0x80000000, 1), true},
    {GIVES(S_ANDN2_B32, 0, 5, 7), false},
    {GIVES(S_CSELECT_B32, 1, 1, 2, 1)},
    {GIVES(V_CNDMASK_B32, 2, 1, 2, 1)},
    {GIVES(V_MAD_U64_U32, 1, 1, 2, UINT64_MAX), true},
    {GIVES(V_MAD_I64_I32, UINT64_MAX, 0xffffffff, 2, 1), true})

EXAMPLES(short_scalar_constants,
    {GIVES(S_MOVK_I32, 0xffff8000, 0x8000)},
    {GIVES(S_ADDK_I32, 4, 5, 0xffff), false},
    {GIVES(S_MULK_I32, 0xfffffffb, 5, 0xffff)},
    {GIVES(S_CMPK_EQ_I32, 1, 0xffffffff, 0xffff)},
    {GIVES(S_CMPK_EQ_U32, 0, 0xffffffff, 0xffffffff)})

EXAMPLES(modifiers,
    {GIVES(V_ADD_F32, 0, ONE, MINUS | ONE), .modifiers = {NEG | ABS, ABS}},
    {GIVES(V_CNDMASK_B32, MINUS | 5, 5, 0, 0), .modifiers = {NEG}},
    {GIVES(V_ADD_F16, 0, 0x3c00, 0x3c00), .modifiers = {NEG}},
    {GIVES(V_PK_ADD_U16, 0x00220012, 0x00020001, 0x00200011), .modifiers = {OP_SEL_HI, OP_SEL_HI}},
    {GIVES(V_PK_ADD_U16, 0x00120013, 0x00020001, 0x00200011), .modifiers = {OP_SEL, 0}},
    {GIVES(V_PK_MUL_F16, 0xc0003c00, 0x40003c00, 0x3c00), .modifiers = {OP_SEL_HI | NEG_HI, 0}},
    {GIVES(V_MAD_MIX_F32, TWO, 0xbc000000, ONE, 0x3c00), .modifiers = {OP_SEL_HI | OP_SEL | ABS, 0, OP_SEL_HI}})

EXAMPLES(output_modifiers,
    {GIVES(V_ADD_F32, ONE, HALF, 0), .omod = OMOD_MUL_2, .no_ieee = true, .flush_outputs = true},
    {GIVES(V_ADD_F32, HALF, HALF, 0), .omod = OMOD_MUL_2, .flush_outputs = true},
    {GIVES(V_ADD_F32, HALF, HALF, 0), .omod = OMOD_MUL_2, .no_ieee = true},
    {GIVES(V_MUL_F32, 0, MINUS, ONE), .omod = OMOD_MUL_4, .no_ieee = true, .flush_outputs = true},
    {GIVES(V_ADD_F32, ONE, TWO, 0), .omod = OMOD_DIV_2, .clamp = true, .no_ieee = true, .flush_outputs = true},
    {GIVES(V_ADD_F32, 0, MINUS | ONE, 0), .clamp = true},
    {GIVES(V_ADD_F32, 0, QNAN, 0), .clamp = true},
    {GIVES(V_ADD_F32, QNAN, QNAN, 0), .clamp = true, .no_dx10_clamp = true})

EXAMPLES(denormals,
    {GIVES(V_MUL_F32, 0x400000, LEAST_NORMAL, HALF)},
    {GIVES(V_MUL_F32, MINUS, MINUS | LEAST_NORMAL, HALF), .flush_outputs = true},
    {GIVES(V_MUL_F32, 0, 0x400000, TWO), .flush_inputs = true},
    {GIVES(V_MAD_F32, 0, LEAST_NORMAL, HALF, 1)},
    {GIVES(V_MAX_F32, 1, 1, 1), .flush_outputs = true},
    {GIVES(V_MAX_F32, 0, 1, 1), .flush_inputs = true},
    {GIVES(V_MAX_F32, 1, 1, 1), .flush_inputs = true, .gpu = "fiji"},
    {GIVES(V_CMP_EQ_F32, 1, 1, MINUS), .flush_inputs = true},
    {GIVES(V_CMP_CLASS_F32, 1, 1, 0x80), .flush_inputs = true})

EXAMPLES(special_floats,
    {GIVES(V_MAX_F32, QNAN, SNAN_F32, ONE)},
    {GIVES(V_MAX_F32, ONE, SNAN_F32, ONE), .no_ieee = true},
    {GIVES(V_MIN_F32, MINUS, 0, MINUS)},
    {GIVES(V_MED3_F32, ONE, QNAN, TWO, ONE)},
    {GIVES(V_MED3_F32, 0, MINUS, MINUS | ONE, 0)},
    {GIVES(V_MED3_F32, MINUS, 0, MINUS | ONE, MINUS)},
    {GIVES(V_MED3_F32, 0, MINUS, 0, ONE)},
    {GIVES(V_MED3_F16, 0, 0xbc00, 0x8000, 0)},
    {GIVES(V_MINIMUMMAXIMUM_F32, ONE, HALF, TWO, ONE), .gpu = "gfx1200"},
    {GIVES(V_MAXIMUMMINIMUM_F32, QNAN, HALF, QNAN, ONE), .gpu = "gfx1200"},
    {GIVES(V_MUL_LEGACY_F32, 0, MINUS, INFINITE)},
    {GIVES(V_FRACT_F32, 0x3f7fffff, MINUS | LEAST_NORMAL)},
    {GIVES(V_FREXP_EXP_I32_F32, 0xffffff6c, 1)},
    {GIVES(V_LDEXP_F32, INFINITE, 1, 0x7fffffff)},
    {GIVES(V_CVT_RPI_I32_F32, 0, MINUS | HALF)},
    /* (1 + 2^-12)^2 - 1: MAD rounds the product's last term away, and FMA keeps it. */
    {GIVES(V_MAD_F32, 0x3a000000, 0x3f800800, 0x3f800800, MINUS | ONE)},
    {GIVES(V_FMA_F32, 0x3a000400, 0x3f800800, 0x3f800800, MINUS | ONE)})

EXAMPLES(bytes_and_quads,
    {GIVES(V_LERP_U8, 0xff020180, 0xff0101ff, 0xff020200, 0x00010001)},
    {GIVES(V_MSAD_U8, 0x112, 0x10ff0005, 0x2000ff02, 0)},
    {GIVES(V_SAT_PK_U8_I16, 0x00ff, 0xff000100)},
    {GIVES(V_SAT_PK_U8_I16, 0x1280, 0x00120080)},
    {GIVES(V_DOT4_I32_IU8, 0x200, 0xff, 2, 2), .gpu = "gfx1100"},
    {GIVES(V_DOT4_I32_IU8, 0, 0xff, 2, 2), .gpu = "gfx1100", .modifiers = {NEG}},
    {GIVES(V_DOT8_I32_IU4, 0xfffffff1, 0xf0, 0xf0, 0), .gpu = "gfx1100", .modifiers = {0, NEG}},
    {GIVES(S_QUADMASK_B32, 0x85, 0x10000802), true},
    {GIVES(S_BITREPLICATE_B64_B32, 0xc000000000000033, 0x80000005)})

EXAMPLES(conversions,
    {GIVES(V_CVT_OFF_F32_I4, 0xbee00000, 25)},
    {GIVES(V_CVT_OFF_F32_I4, 0x3ee00000, 7)},
    {GIVES(V_CVT_PK_I16_F32, 0x7fffffff, MINUS | ONE, INFINITE), .gpu = "gfx1100"},
    {GIVES(V_CVT_PK_U16_F32, 0x00020000, MINUS | ONE, TWO), .gpu = "gfx1100"},
    {GIVES(S_CVT_HI_F32_F16, TWO, 0x40003c00), .gpu = "gfx1200"},
    {GIVES(V_CVT_F32_BF16, SNAN_F32, 0x7fa0), .gpu = "gfx950"},
    /* 1 + 3 * 2^-12 is nearer to the next f16 than to 1. */
    {GIVES(V_CVT_F16_F32, 0x3c01, 0x3f801800)},
    {GIVES(V_CVT_PKRTZ_F16_F32, 0x40003c00, 0x3f801800, TWO)},
    {GIVES(V_MAD_MIXLO_F16, 0x12344200, ONE, TWO, ONE, [INPUT_PRESERVED] = 0x12345678)},
    {GIVES(V_MAD_MIXHI_F16, 0x3c005678, ONE, TWO, ONE, [INPUT_PRESERVED] = 0x12345678), .clamp = true})

EXAMPLES(exec_masks,
    {GIVES(S_AND_SAVEEXEC_B64, 6, 3, [INPUT_EXEC] = 6), true},
    {GIVES(S_ANDN2_SAVEEXEC_B64, 6, 2, [INPUT_EXEC] = 6), false},
    {GIVES(S_ANDN1_SAVEEXEC_B64, 6, 2, [INPUT_EXEC] = 6), true},
    {GIVES(S_ANDN2_WREXEC_B64, 1, 3, [INPUT_EXEC] = 6), true})

EXAMPLES(where_authorities_disagree,
    {GIVES(S_MAX_I32, 5, 5, 5), .flag_undefined = true},
    {GIVES(S_MAX_I32, 5, 5, 5), true, .gpu = "gfx1100"},
    {GIVES(S_MAX_I32, 5, 4, 5), false},
    {GIVES(V_BITOP3_B32, 0xd8, 0xf0, 0xcc, 0xaa), .gpu = "gfx950", .immediate = 0xd8},
    {GIVES(V_BITOP3_B32, 0xffffff1b, 0xf0, 0xcc, 0xaa), .gpu = "gfx950", .immediate = 0x1b},
    {GIVES(V_ADD_U64, 0x100000000, 0xffffffff, 1), .gpu = "gfx1250"},
    {GIVES(V_SUB_U64, 0, 1, 2), .gpu = "gfx1250", .clamp = true},
    {GIVES(V_MUL_U64, 0x300000003, 0x100000001, 3), .gpu = "gfx1250"},
    {GIVES(V_MIN_I64, UINT64_MAX, UINT64_MAX, 1), .gpu = "gfx1250"},
    {GIVES(V_MIN_U64, 1, UINT64_MAX, 1), .gpu = "gfx1250"},
    {GIVES(V_MAD_U32, 5, 0x10000, 0x10000, 5), .gpu = "gfx1250"},
    {GIVES(V_MAD_NC_I64_I32, 3, 0xffffffff, 2, 5), .gpu = "gfx1250"},
    {GIVES(V_FMA_MIX_F32_BF16, TWO, 0x3f80, ONE, ONE), .gpu = "gfx1250", .modifiers = {MODIFIER_OP_SEL_HI}},
    {GIVES(V_LSHL_ADD_U64, 0x11, 1, 4, 1), .gpu = "gfx942"},
    {GIVES(V_LSHL_ADD_U64, 0, 1, 5, 1), .gpu = "gfx942", .undefined = 0x23},
    {GIVES(V_CVT_RPI_I32_F32, 0, HALF - 1), .undefined = 1},
    {GIVES(V_FMA_LEGACY_F32, 0, 0, ONE, MINUS), .gpu = "gfx1030", .undefined = MINUS},
    {GIVES(V_CVT_F32_BF16, 0, 1), .gpu = "gfx950", .flush_outputs = true, .undefined = 0x10000})
// clang-format on

static void neg_of_packed_integers_is_no_sign_flip(void **state)
{
    (void)state;
    Target target = gpu_named("gfx900");
    Computation plain = computation_plain(&target, (FpMode){0}, (Form){.op = V_PK_ADD_U16});
    Computation negated = plain;
    negated.src[0].modifiers |= NEG | NEG_HI;
    Bits inputs[INPUT_COUNT] = {{0x00010002}}, flipped[INPUT_COUNT] = {{0x80018002}};
    assert_int_not_equal(evaluate_computation(&negated, 0, inputs).value,
                         evaluate_computation(&plain, 0, flipped).value);
}

static Bits fold(Op op, uint64_t a, uint64_t b)
{
    Target target = gpu_named("gfx1030");
    Arena arena = {0};
    Computation computation = computation_plain(&target, (FpMode){0}, (Form){.op = (uint16_t)op});
    Bits result = meaning_fold(meaning_expand(&computation, &arena), (uint64_t[]){a, b, 0});
    arena_free(&arena);
    return result;
}

static void folds_only_what_the_sources_settle(void **state)
{
    (void)state;
    assert_int_equal(fold(V_SUB_U16, 0x50000, 1).value & 0xffff, 0xffff);
    assert_int_equal(fold(V_SUB_U16, 0x50000, 1).undefined, 0xffff0000);
    static const Op unsettled[] = {V_RCP_F32, V_MBCNT_LO_U32_B32, V_READLANE_B32,
                                   S_AND_SAVEEXEC_B32};
    for (size_t i = 0; i < COUNT_OF(unsettled); i++)
        assert_int_equal(fold(unsettled[i], 1, 0).undefined, UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shifts_and_fields),
        cmocka_unit_test(bit_counts),
        cmocka_unit_test(carries_and_scc),
        cmocka_unit_test(short_scalar_constants),
        cmocka_unit_test(modifiers),
        cmocka_unit_test(output_modifiers),
        cmocka_unit_test(denormals),
        cmocka_unit_test(special_floats),
        cmocka_unit_test(bytes_and_quads),
        cmocka_unit_test(conversions),
        cmocka_unit_test(exec_masks),
        cmocka_unit_test(where_authorities_disagree),
        cmocka_unit_test(neg_of_packed_integers_is_no_sign_flip),
        cmocka_unit_test(folds_only_what_the_sources_settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
