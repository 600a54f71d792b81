/* Meanings that read other lanes, against the lane numbers in AMD's ISA manuals. */
#include "base/vector.h"
#include "support/unit.h"

/* Each lane's source is its number plus FIRST. */
enum { FIRST = 100, OLD = 7, ZERO = 0 };

static Computation plain(Op op, Encoding encoding)
{
    return computation_plain(&(Target){.generation = GFX10}, (FpMode){0},
                             (Form){.op = (uint16_t)op, .encoding = (uint8_t)encoding});
}

static uint64_t in_lane(Computation computation, unsigned lane, uint64_t exec, uint64_t b,
                        uint64_t c)
{
    Arena arena = {0};
    const Term *term = meaning_expand(&computation, &arena);
    const uint64_t uniform[INPUT_COUNT] = {
        [1] = b, [2] = c, [INPUT_PRESERVED] = OLD, [INPUT_EXEC] = exec};
    Wave nodes[term->count];
    for (unsigned i = 1; i < INPUT_COUNT; i++)
        wave_set(&nodes[term->input_nodes[i]], 0,
                 (Bits){uniform[i] & low_mask(term->input_widths[i]), 0});
    for (unsigned i = 0; i < MAX_LANES; i++)
        wave_set(&nodes[term->input_nodes[0]], i, (Bits){FIRST + i, 0});
    term_evaluate(term, UINT64_MAX, 1, nodes, (WholeWave){nodes, MAX_LANES});
    Bits result = wave_at(&nodes[term->results[0]], lane);
    arena_free(&arena);
    assert_int_equal(result.undefined, 0);
    return result.value;
}

static uint64_t dpp_move(Dpp dpp, unsigned lane, uint64_t exec)
{
    Computation computation = plain(V_MOV_B32, ENCODING_DPP);
    computation.dpp = dpp;
    return in_lane(computation, lane, exec, 0, 0);
}

static void each_dpp_control_reads_its_lane(void **state)
{
    (void)state;
    enum { NONE = 255 };
    // clang-format off
    static const struct { uint16_t control; uint8_t lane, read; } examples[] = {
        {0xb1, 20, 21},                {0xb1, 23, 22},            {0x1b, 61, 62},
        {DPP_ROW_SHL + 3, 17, 20},     {DPP_ROW_SHL + 3, 28, 31}, {DPP_ROW_SHL + 3, 29, NONE},
        {DPP_ROW_SHR + 3, 19, 16},     {DPP_ROW_SHR + 3, 18, NONE},
        {DPP_ROW_ROR + 3, 18, 31},     {DPP_ROW_ROR + 3, 20, 17},
        {DPP_WAVE_SHL, 15, 16},        {DPP_WAVE_SHL, 63, NONE},  {DPP_WAVE_ROL, 63, 0},
        {DPP_WAVE_SHR, 32, 31},        {DPP_WAVE_SHR, 0, NONE},   {DPP_WAVE_ROR, 0, 63},
        {DPP_ROW_MIRROR, 33, 46},      {DPP_ROW_HALF_MIRROR, 41, 46},
        {DPP_ROW_BCAST15, 50, 47},     {DPP_ROW_BCAST15, 15, NONE},
        {DPP_ROW_BCAST31, 50, 31},     {DPP_ROW_BCAST31, 31, NONE},
        {DPP_ROW_SHARE + 5, 50, 53},   {DPP_ROW_XMASK + 6, 50, 52},
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        unsigned lane = examples[i].lane, read = examples[i].read;
        assert_int_equal(dpp_move((Dpp){examples[i].control, 15, 15, 0}, lane, UINT64_MAX),
                         read == NONE ? OLD : FIRST + read);
        assert_int_equal(dpp_move((Dpp){examples[i].control, 15, 15, 1}, lane, UINT64_MAX),
                         read == NONE ? ZERO : FIRST + read);
    }
}

static void dpp_heeds_exec_and_its_masks(void **state)
{
    (void)state;
    uint64_t without_36 = ~(UINT64_C(1) << 36);
    assert_int_equal(dpp_move((Dpp){DPP_ROW_SHR + 1, 15, 15, 0}, 37, without_36), OLD);
    assert_int_equal(dpp_move((Dpp){DPP_ROW_SHR + 1, 15, 15, 1}, 37, without_36), ZERO);
    assert_int_equal(dpp_move((Dpp){DPP_ROW_SHR + 1, 4, 2, 1}, 37, UINT64_MAX), FIRST + 36);
    assert_int_equal(dpp_move((Dpp){DPP_ROW_SHR + 1, 11, 15, 1}, 37, UINT64_MAX), OLD);
    assert_int_equal(dpp_move((Dpp){DPP_ROW_SHR + 1, 15, 13, 1}, 37, UINT64_MAX), OLD);
}

static void permutes_read_their_row_or_the_next(void **state)
{
    (void)state;
    const uint64_t low = 0x00000500, high = 0x000000c0, all = UINT64_MAX;
    Computation across = plain(V_PERMLANEX16_B32, ENCODING_E64);
    assert_int_equal(in_lane(plain(V_PERMLANE16_B32, ENCODING_E64), 34, all, low, high),
                     FIRST + 37);
    assert_int_equal(in_lane(across, 25, all, low, high), FIRST + 12);
    assert_int_equal(in_lane(plain(V_PERMLANEX16_VAR_B32, ENCODING_E64), 34, all, 19, 0),
                     FIRST + 51);
    assert_int_equal(in_lane(plain(V_PERMLANE64_B32, ENCODING_FIXED), 3, all, 0, 0), FIRST + 35);

    assert_int_equal(in_lane(across, 25, 1 << 25, low, high), OLD);
    across.src[1].modifiers = MODIFIER_OP_SEL;
    assert_int_equal(in_lane(across, 25, 1 << 25, low, high), ZERO);
    across.src[0].modifiers = MODIFIER_OP_SEL;
    assert_int_equal(in_lane(across, 25, 1 << 25, low, high), FIRST + 12);
}

static void lanes_are_named_and_counted(void **state)
{
    (void)state;
    Computation first = plain(V_READFIRSTLANE_B32, ENCODING_FIXED);
    Computation write = plain(V_WRITELANE_B32, ENCODING_FIXED);
    assert_int_equal(in_lane(first, 0, 0x300, 0, 0), FIRST + 8);
    assert_int_equal(in_lane(first, 0, 0, 0, 0), FIRST);
    assert_int_equal(in_lane(plain(V_READLANE_B32, ENCODING_FIXED), 0, 1, 69, 0), FIRST + 5);
    assert_int_equal(in_lane(write, 5, 1, 69, OLD), FIRST + 5);
    assert_int_equal(in_lane(write, 6, 1, 69, OLD), OLD);
    /* Lane 3 holds 0b1100111, and lane 35 holds 0b10000111. */
    assert_int_equal(in_lane(plain(V_MBCNT_LO_U32_B32, ENCODING_E64), 3, 1, 10, 0), 13);
    assert_int_equal(in_lane(plain(V_MBCNT_HI_U32_B32, ENCODING_E64), 3, 1, 10, 0), 10);
    assert_int_equal(in_lane(plain(V_MBCNT_LO_U32_B32, ENCODING_E64), 35, 1, 10, 0), 14);
    assert_int_equal(in_lane(plain(V_MBCNT_HI_U32_B32, ENCODING_E64), 35, 1, 10, 0), 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dpp_control_reads_its_lane),
        cmocka_unit_test(dpp_heeds_exec_and_its_masks),
        cmocka_unit_test(permutes_read_their_row_or_the_next),
        cmocka_unit_test(lanes_are_named_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
