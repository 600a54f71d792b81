/* What must hold for every selection, and for every row of the operation table. */
#include "base/vector.h"
#include "isa/meaning.h"
#include "support/unit.h"

static Computation plain(Op op)
{
    return computation_plain(&(Target){.generation = GFX10}, (FpMode){0},
                             (Form){.op = (uint16_t)op});
}

static Bits defined(uint64_t value)
{
    return (Bits){value, 0};
}

static Bits move(Access source, Access result, Unused unused, Bits bits, Bits preserved)
{
    Computation computation = plain(V_MOV_B32);
    computation.src[0] = source;
    computation.dst = result;
    computation.unused = (uint8_t)unused;
    return evaluate_computation(&computation, 0, (Bits[]){bits, [INPUT_PRESERVED] = preserved});
}

/* The manual's tables, a byte at a time: each selection's first byte, and the one past its last. */
static const unsigned first_byte[SEL_COUNT] = {0, 0, 1, 2, 3, 0, 2};
static const unsigned end_byte[SEL_COUNT] = {4, 1, 2, 3, 4, 2, 4};

static uint32_t byte_at(uint32_t word, unsigned index)
{
    return word >> 8 * index & 0xff;
}

static uint32_t sign_of(uint32_t byte)
{
    return byte & 0x80 ? 0xff : 0;
}

static uint32_t selected(uint32_t word, unsigned sel, bool extends)
{
    uint32_t fill = extends ? sign_of(byte_at(word, end_byte[sel] - 1)) : 0;
    uint32_t result = 0;
    for (unsigned i = 0, from = first_byte[sel]; i < 4; i++, from++)
        result |= (from < end_byte[sel] ? byte_at(word, from) : fill) << 8 * i;
    return result;
}

static uint32_t placed(uint32_t word, unsigned sel, Unused unused, uint32_t old)
{
    uint32_t sign = sign_of(byte_at(word, end_byte[sel] - first_byte[sel] - 1));
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t other = unused == UNUSED_PRESERVE                     ? byte_at(old, i)
                         : unused == UNUSED_SEXT && i >= end_byte[sel] ? sign
                                                                       : 0;
        bool inside = i >= first_byte[sel] && i < end_byte[sel];
        result |= (inside ? byte_at(word, i - first_byte[sel]) : other) << 8 * i;
    }
    return result;
}

static void check_selections(unsigned from, bool extends, unsigned to, Unused unused)
{
    Access source = {extends ? MODIFIER_SEXT : 0, (uint8_t)from};
    for (uint32_t signs = 0; signs < 16; signs++) {
        uint32_t word = 0x44332211 | (signs * 0x10204080 & 0x80808080);
        uint32_t old = 0xd5c6b7a8;
        Bits got = move(source, (Access){.sel = (uint8_t)to}, unused, (Bits){word, ~word},
                        (Bits){old, ~old});
        assert_int_equal(got.value, placed(selected(word, from, extends), to, unused, old));
        assert_int_equal(got.undefined, placed(selected(~word, from, extends), to, unused, ~old));
    }
}

static void every_pair_of_selections_and_extensions(void **state)
{
    (void)state;
    for (unsigned from = 0; from < SEL_COUNT; from++)
        for (unsigned to = 0; to < SEL_COUNT; to++)
            for (Unused unused = 0; unused < UNUSED_COUNT; unused++) {
                check_selections(from, false, to, unused);
                check_selections(from, true, to, unused);
            }
}

static Bits evaluate(Op op, Bits a, Bits b, Bits c)
{
    Computation computation = plain(op);
    return evaluate_computation(&computation, 0, (Bits[INPUT_COUNT]){a, b, c});
}

static void a_mask_or_shift_removes_undefined_bits(void **state)
{
    (void)state;
    Bits none = {0};
    Bits sum = evaluate(V_ADD_U16, defined(1), defined(2), none);
    assert_int_equal(sum.undefined, 0xffff0000);
    assert_int_not_equal(sum.value, 3);
    assert_int_equal(evaluate(V_AND_B32, sum, defined(0xffff), none).undefined, 0);
    assert_int_equal(evaluate(V_OR_B32, sum, defined(0xff000000), none).undefined, 0xff0000);
    assert_int_equal(evaluate(V_LSHLREV_B32, defined(8), sum, none).undefined, 0xff000000);
    assert_int_equal(evaluate(V_BFE_U32, sum, defined(12), defined(8)).undefined, 0xf0);
    assert_int_equal(evaluate(V_CNDMASK_B32, sum, defined(5), defined(1)).undefined, 0);
    assert_int_equal(evaluate(V_ADD_U32, sum, defined(5), none).undefined, 0xffff0000);
    assert_int_equal(evaluate(V_CMP_EQ_U16, sum, defined(3), none).undefined, 0);
    assert_int_equal(evaluate(V_CMP_EQ_U32, sum, defined(3), none).undefined, 1);
}

/* Its bits are often all alike, since sparse and dense values find what random ones miss. */
static uint64_t next_value(uint64_t *seed)
{
    uint64_t a = hash_mix(0, hash_mix(0, ++*seed));
    uint64_t b = hash_mix(1, a);
    const uint64_t values[] = {
        a, a & b, a | b, 0, UINT64_MAX << (a & 63), UINT64_C(1) << (a & 63), a & 31};
    return values[(b >> 40) % COUNT_OF(values)];
}

static bool has_signature(Op op)
{
    return operations[op].signature.dst_count && !(operations[op].traits & TRAIT_GENERIC);
}

static void undefined_bits_reach_no_defined_ones(void **state)
{
    (void)state;
    uint64_t seed = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        for (unsigned round = 0; has_signature(op) && round < 300; round++) {
            Computation computation = plain(op);
            computation.clamp = round % 4 == 0;
            Bits one[INPUT_COUNT];
            Bits other[INPUT_COUNT];
            for (unsigned i = 0; i < INPUT_COUNT; i++) {
                one[i] = (Bits){next_value(&seed), round >> i & 4 ? next_value(&seed) : 0};
                other[i] = (Bits){one[i].value ^ (one[i].undefined & next_value(&seed)), 0};
            }
            for (unsigned i = 0; i < MAX_TERM_RESULTS; i++) {
                Bits a = evaluate_computation(&computation, i, one);
                if ((a.value ^ evaluate_computation(&computation, i, other).value) & ~a.undefined)
                    fail_msg("%.*s", TEXT_ARGS(op_name(op)));
            }
        }
}

/* S_CMPK names its mirror condition, but its constant cannot change places. */
static bool can_swap(Op op)
{
    return operations[op].swapped && operations[op].signature.src_slot[1] != SLOT_SIMM16;
}

static void swapped_forms_agree(void **state)
{
    (void)state;
    uint64_t seed = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        for (unsigned round = 0; can_swap(op) && round < 200; round++) {
            Bits a = defined(next_value(&seed));
            Bits b = round % 8 ? defined(next_value(&seed)) : a;
            Bits c = defined(next_value(&seed));
            if (evaluate(op, a, b, c).value != evaluate((Op)operations[op].swapped, b, a, c).value)
                fail_msg("%.*s", TEXT_ARGS(op_name(op)));
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_selections_and_extensions),
        cmocka_unit_test(a_mask_or_shift_removes_undefined_bits),
        cmocka_unit_test(undefined_bits_reach_no_defined_ones),
        cmocka_unit_test(swapped_forms_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
