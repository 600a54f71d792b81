/* Composition of selections, held against plain arithmetic for every pair. */
#include "base/bits.h"
#include "passes/sdwa/bytes.h"
#include "support/unit.h"

enum { CHOICES = 2 * SEL_COUNT, INPUTS = 16 };

static Choice choice_at(unsigned index)
{
    return (Choice){(Selection)(index % SEL_COUNT), index >= SEL_COUNT};
}

/* Four different bytes, with each combination of signs, which tells any two byte moves apart. */
static uint32_t input_at(unsigned signs)
{
    uint32_t value = 0x44332211;
    for (unsigned i = 0; i < WORD_BYTES; i++)
        value |= (signs >> i & 1) << (8 * i + 7);
    return value;
}

static uint32_t extended(uint32_t value, Choice choice)
{
    unsigned width = selection_width(choice.sel);
    return choice.is_signed ? (uint32_t)sign_extend(value, width)
                            : value & (uint32_t)low_mask(width);
}

static uint32_t as_source(uint32_t value, Choice choice)
{
    return extended(value >> selection_offset(choice.sel), choice);
}

static uint32_t as_result(uint32_t value, Choice choice)
{
    return extended(value, choice) << selection_offset(choice.sel);
}

/* Two steps, with perhaps the high half cleared between them, and the bits that matter after. */
typedef struct Pair {
    uint32_t (*step)(uint32_t value, Choice choice);
    Choice first, second;
    uint32_t between, demanded;
} Pair;

static bool stands_for(Choice single, Pair pair)
{
    for (unsigned i = 0; i < INPUTS; i++) {
        uint32_t both = pair.step(pair.step(input_at(i), pair.first) & pair.between, pair.second);
        if ((pair.step(input_at(i), single) ^ both) & pair.demanded)
            return false;
    }
    return true;
}

/* A selection must be found exactly when there is one, and must be right. */
static void check_outcome(Pair pair, bool found, Choice chosen)
{
    bool exists = false;
    for (unsigned i = 0; i < CHOICES; i++)
        exists |= stands_for(choice_at(i), pair);
    assert_int_equal(found, exists);
    assert_true(!found || stands_for(chosen, pair));
}

static void check_source_pairs(bool clears_high_half, bool reads_low_half)
{
    for (unsigned i = 0; i < CHOICES * CHOICES; i++) {
        Pair pair = {as_source, choice_at(i / CHOICES), choice_at(i % CHOICES),
                     clears_high_half ? UINT16_MAX : UINT32_MAX,
                     reads_low_half ? UINT16_MAX : UINT32_MAX};
        Bytes first = bytes_read(pair.first);
        Bytes both = bytes_then(
            clears_high_half ? bytes_then(first, bytes_read((Choice){SEL_WORD_0, false})) : first,
            bytes_read(pair.second));
        Choice chosen;
        bool found = choose_read(both, reads_low_half ? LOW_HALF_BYTES : ALL_BYTES, &chosen);
        check_outcome(pair, found, chosen);
    }
}

static void source_selections_compose_as_they_evaluate(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 4; i++)
        check_source_pairs(i & 1, i & 2);
}

static void result_selections_compose_as_they_evaluate(void **state)
{
    (void)state;
    for (unsigned i = 0; i < CHOICES * CHOICES; i++) {
        Pair pair = {as_result, choice_at(i / CHOICES), choice_at(i % CHOICES), UINT32_MAX,
                     UINT32_MAX};
        Choice chosen;
        bool found = choose_write(bytes_then(bytes_written(pair.first), bytes_written(pair.second)),
                                  &chosen);
        check_outcome(pair, found, chosen);
    }
}

static void kept_bytes_are_those_that_evaluate_unchanged(void **state)
{
    (void)state;
    for (unsigned i = 0; i < CHOICES * SEL_COUNT; i++) {
        Choice extract = choice_at(i % CHOICES), written = choice_at(i / CHOICES);
        uint32_t changed = 0;
        for (unsigned j = 0; j < INPUTS; j++)
            changed |= as_source(input_at(j), extract) ^ input_at(j);
        assert_int_equal(bytes_keep(bytes_read(extract), ALL_BYTES & ~selection_bytes(written.sel)),
                         !(changed & ~as_result(UINT32_MAX, written)));
    }
}

static void only_whole_bytes_and_words_are_fields(void **state)
{
    (void)state;
    for (uint32_t offset = 0; offset < 32; offset++) {
        for (uint32_t width = 0; width <= 32; width++) {
            Provenance field = {
                .count = width != 0,
                .copies = {{low_mask(width) & UINT32_MAX >> offset % 32, (int)offset}}};
            Bytes bytes;
            Choice choice = {SEL_DWORD};
            unsigned kept = count_ones(field.copies[0].mask);
            bool is_field = (kept == 8 || kept == 16 || kept == 32) && offset % kept == 0;
            assert_int_equal(bytes_of(&field, &bytes) && choose_read(bytes, ALL_BYTES, &choice),
                             is_field);
            assert_true(!is_field || (selection_offset(choice.sel) == offset &&
                                      selection_width(choice.sel) == kept));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_selections_compose_as_they_evaluate),
        cmocka_unit_test(result_selections_compose_as_they_evaluate),
        cmocka_unit_test(kept_bytes_are_those_that_evaluate_unchanged),
        cmocka_unit_test(only_whole_bytes_and_words_are_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
