/* The operation table checks itself. tests/table holds it against llc. */
#include "base/bits.h"
#include "base/vector.h"
#include "isa/families.h"
#include "support/unit.h"

static void assert_named(Form form, const char *name)
{
    Arena arena = {0};
    Buffer printed = {.arena = &arena};
    form_print(&printed, form);
    assert_string_equal(buffer_text(&printed).start, name);
    Form parsed;
    assert_true(form_parse(text_of(name), &parsed));
    assert_true(form_equal(parsed, form));
    arena_free(&arena);
}

static void names_are_unique(void **state)
{
    (void)state;
    for (Op op = 1; op < OP_COUNT; op++)
        assert_int_equal(op_find(op_name(op)), op);
}

static void swaps_pair_up(void **state)
{
    (void)state;
    for (Op op = 1; op < OP_COUNT; op++) {
        const Operation *row = &operations[op], *other = &operations[row->swapped];
        if (!row->swapped)
            continue;
        assert_int_equal(other->swapped, op);
        assert_int_equal(row->signature.src[0], other->signature.src[1]);
        assert_int_equal(row->traits, other->traits);
    }
}

static void swapping_a_compare_mirrors_it(void **state)
{
    (void)state;
    for (Op op = 1; op < OP_COUNT; op++) {
        Predicate first, second;
        if (!op_predicate(op, &first))
            continue;
        assert_true(op_predicate(operations[op].swapped, &second));
        assert_int_equal(!(first.relations & RELATION_LESS),
                         !(second.relations & RELATION_GREATER));
        assert_int_equal(first.relations & (RELATION_EQUAL | RELATION_UNORDERED),
                         second.relations & (RELATION_EQUAL | RELATION_UNORDERED));
    }
}

static void compares_are_found_by_predicate(void **state)
{
    (void)state;
    Predicate at_most = {RELATION_LESS | RELATION_EQUAL, TYPE_B32, true};
    assert_int_equal(vector_compare_for(at_most), V_CMP_LE_I32);
    assert_int_equal(scalar_compare_k_for(at_most), S_CMPK_LE_I32);
    at_most.type = TYPE_B64;
    assert_int_equal(vector_compare_for(at_most), V_CMP_LE_I64);
    assert_int_equal(scalar_compare_k_for(at_most), UNMODELLED);
    Predicate not_greater = {RELATION_LESS | RELATION_EQUAL | RELATION_UNORDERED, TYPE_F16, false};
    assert_int_equal(vector_compare_for(not_greater), V_CMP_NGT_F16);
    assert_int_equal(vector_compare_for(predicate_inverse(not_greater)), V_CMP_GT_F16);
    assert_int_equal(vector_compare_for(predicate_inverse(at_most)), V_CMP_GT_I64);
    assert_false(op_predicate(V_CMP_CLASS_F32, &at_most));
    assert_false(op_predicate(V_CMPX_LT_U32, &at_most));
}

static bool some_gpu_has(Op op)
{
    for (unsigned i = 0; target_name_at(i); i++) {
        Target target = gpu_named(target_name_at(i));
        for (Encoding encoding = 0; encoding < ENCODING_COUNT; encoding++)
            if (form_exists(&target, form_for(&target, op, encoding)))
                return true;
    }
    return false;
}

static void every_operation_is_on_some_gpu(void **state)
{
    (void)state;
    for (Op op = 1; op < OP_COUNT; op++)
        if (!some_gpu_has(op))
            fail_msg("no GPU has %.*s", TEXT_ARGS(op_name(op)));
}

static void each_gpu_has_its_own_spelling(void **state)
{
    (void)state;
    static const struct {
        const char *gpu;
        Op op;
        const char *name;
    } cases[] = {
        {"fiji", V_FMA_F16, "V_FMA_F16_e64"},
        {"gfx900", V_FMA_F16, "V_FMA_F16_gfx9_e64"},
        {"gfx1100", V_FMA_F16, "V_FMA_F16_gfx9_t16_e64"},
        {"gfx1200", V_FMA_F16, "V_FMA_F16_gfx9_fake16_e64"},
        {"gfx900", V_LSHLREV_B16, "V_LSHLREV_B16_e64"},
        {"gfx1030", V_LSHLREV_B16, "V_LSHLREV_B16_opsel_e64"},
        {"gfx1030", V_CMPX_LT_U32, "V_CMPX_LT_U32_nosdst_e64"},
        {"gfx1100", V_MAD_U64_U32, "V_MAD_U64_U32_gfx11_e64"},
        {"gfx1200", V_MAD_U64_U32, "V_MAD_U64_U32_e64"},
        {"gfx1200", V_ADD_F64, "V_ADD_F64_pseudo_e64"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Target target = gpu_named(cases[i].gpu);
        assert_named(form_for(&target, cases[i].op, ENCODING_E64), cases[i].name);
    }
}

static void mistyped_opcodes_are_in_no_family(void **state)
{
    (void)state;
    static const char *const names[] = {
        "V_AND_B23_e64",
        "V_ADD_U32",
        "V_ADD3_U32_e32",
        "S_AND_B32_e32",
        "S_ADD_B32",
        "V_ADD_F32_e46",
        "V_ANDD_B32_dpp",
        "V_ADD_F32_t16_e64",
        "V_ADD_F16_gfx9_t16_e64",
        "COYP",
        "",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Form form;
        Family family;
        if (form_parse(text_of(names[i]), &form) || family_find(text_of(names[i]), &family))
            fail_msg("%s is taken for an opcode", names[i]);
    }
}

static void families_have_their_traits(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        Traits traits;
    } cases[] = {
        {"GLOBAL_LOAD_DWORD_SADDR", TRAIT_LOAD},
        {"GLOBAL_LOAD_LDS_DWORD", TRAIT_EFFECTS},
        {"BUFFER_ATOMIC_ADD_OFFEN_RTN", TRAIT_EFFECTS},
        {"V_ADD_F32_e64_dpp", TRAIT_EFFECTS},
        {"V_MFMA_F32_4X4X1F32_e64", TRAIT_EFFECTS},
        {"SI_KILL_I1_TERMINATOR", TRAIT_EFFECTS | TRAIT_TERMINATOR},
        {"SI_TCRETURN_GFX", TRAIT_EFFECTS | TRAIT_TERMINATOR | TRAIT_BARRIER | TRAIT_CALL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Family family;
        assert_true(family_find(text_of(cases[i].name), &family));
        assert_int_equal(family.traits, cases[i].traits | TRAIT_GENERIC);
    }
}

static HighHalf high_half(const char *gpu_name, const char *opcode)
{
    Target target = gpu_named(gpu_name);
    Form form;
    assert_true(form_parse(text_of(opcode), &form));
    return form_high_half(&target, form);
}

static void newer_gpus_keep_the_high_half(void **state)
{
    (void)state;
    assert_int_equal(high_half("fiji", "V_MAC_F16_e32"), HIGH_HALF_ZEROED);
    assert_int_equal(high_half("gfx900", "V_MAC_F16_e32"), HIGH_HALF_UNDEFINED);
    assert_int_equal(high_half("gfx900", "V_ADD_F16_e64"), HIGH_HALF_ZEROED);
    assert_int_equal(high_half("gfx900", "V_MAD_F16_e64"), HIGH_HALF_ZEROED);
    assert_int_equal(high_half("gfx900", "V_FMA_F16_gfx9_e64"), HIGH_HALF_UNDEFINED);
    assert_int_equal(high_half("gfx1030", "V_ADD_F16_e64"), HIGH_HALF_UNDEFINED);
}

/* ---- Inline constants ---- */

/* 0.5, 1, 2, 4 and 1/(2 pi), from the ISA manuals. The first four may also be negative. */
typedef struct InlineFloats {
    unsigned sign_bit;
    uint64_t patterns[5];
} InlineFloats;

static const InlineFloats halves = {15, {0x3800, 0x3c00, 0x4000, 0x4400, 0x3118}};
static const InlineFloats brain_floats = {15, {0x3f00, 0x3f80, 0x4000, 0x4080, 0x3e22}};
static const InlineFloats singles = {31,
                                     {0x3f000000, 0x3f800000, 0x40000000, 0x40800000, 0x3e22f983}};
static const InlineFloats doubles = {63,
                                     {0x3fe0000000000000, 0x3ff0000000000000, 0x4000000000000000,
                                      0x4010000000000000, 0x3fc45f306dc9c882}};

static bool is_listed(const InlineFloats *floats, uint64_t bits)
{
    for (unsigned i = 0; floats && i < 5; i++)
        if (bits == floats->patterns[i] ||
            (i < 4 && bits == (floats->patterns[i] | UINT64_C(1) << floats->sign_bit)))
            return true;
    return false;
}

static void check_inline(Type type, unsigned width, const InlineFloats *floats, uint64_t bits)
{
    static const Target gfx9 = {"", GFX9, UINT64_C(1) << FEATURE_INV_2PI};
    int64_t value = sign_extend(bits, width);
    bool expected = (value >= -16 && value <= 64) || is_listed(floats, bits & low_mask(width));
    if (is_inline_constant(&gfx9, type, value) != expected)
        fail_msg("type %d, value %llx", type, (unsigned long long)value);
}

/* Every 16-bit pattern at each end of the operand, and the neighbours of each listed float. */
static void each_type_has_its_inline_constants(void **state)
{
    (void)state;
    static const struct {
        Type type;
        unsigned width;
        const InlineFloats *floats;
    } types[] = {
        {TYPE_B16, 16, NULL},           {TYPE_F16, 16, &halves},
        {TYPE_BF16, 16, &brain_floats}, {TYPE_B32, 32, &singles},
        {TYPE_F32, 32, &singles},       {TYPE_B64, 64, &doubles},
        {TYPE_F64, 64, &doubles},       {TYPE_PK_B16, 32, &singles},
        {TYPE_PK_F16, 32, &halves},     {TYPE_PK_BF16, 32, &brain_floats},
        {TYPE_PK_B32, 32, &singles},    {TYPE_PK_F32, 32, &singles},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Type type = types[i].type;
        unsigned width = types[i].width;
        const InlineFloats *floats = types[i].floats;
        for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
            check_inline(type, width, floats, bits);
            check_inline(type, width, floats, ~bits);
            check_inline(type, width, floats, bits << (width - 16));
        }
        for (unsigned j = 0; floats && j < 5; j++) {
            check_inline(type, width, floats, floats->patterns[j]);
            for (unsigned bit = 0; bit < width; bit++)
                check_inline(type, width, floats, floats->patterns[j] ^ UINT64_C(1) << bit);
        }
    }
}

static void inline_constants_depend_on_gpu_and_extension(void **state)
{
    (void)state;
    Target hawaii = gpu_named("hawaii"), fiji = gpu_named("fiji");
    assert_false(is_inline_constant(&hawaii, TYPE_F32, 0x3e22f983));
    assert_true(is_inline_constant(&fiji, TYPE_F32, 0x3e22f983));
    assert_true(is_inline_constant(&fiji, TYPE_B32, 0xffffffff));
    assert_false(is_inline_constant(&fiji, TYPE_B64, 0xffffffff));
    assert_true(is_inline_constant(&fiji, TYPE_F16, 0xbc00));
    assert_false(is_inline_constant(&fiji, TYPE_F16, 0x13c00));
    assert_false(is_inline_constant(&fiji, TYPE_B32, 0x100000001));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_unique),
        cmocka_unit_test(swaps_pair_up),
        cmocka_unit_test(swapping_a_compare_mirrors_it),
        cmocka_unit_test(compares_are_found_by_predicate),
        cmocka_unit_test(every_operation_is_on_some_gpu),
        cmocka_unit_test(each_gpu_has_its_own_spelling),
        cmocka_unit_test(mistyped_opcodes_are_in_no_family),
        cmocka_unit_test(families_have_their_traits),
        cmocka_unit_test(newer_gpus_keep_the_high_half),
        cmocka_unit_test(each_type_has_its_inline_constants),
        cmocka_unit_test(inline_constants_depend_on_gpu_and_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
