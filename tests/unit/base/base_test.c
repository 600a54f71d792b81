/* Arenas, tables, text and bit arithmetic. */
#include "base/bits.h"
#include "base/buffer.h"
#include "base/table.h"
#include "base/vector.h"
#include "support/unit.h"

static void arena_reuses_its_memory_after_a_reset(void **state)
{
    (void)state;
    Arena arena = {0};
    void *first = arena_take(&arena, 24);
    memset(arena_take(&arena, 5 << 20), 1, 5 << 20);
    arena_reset(&arena);
    assert_ptr_equal(arena_take(&arena, 8), first);
    assert_int_equal(ARENA_ARRAY(&arena, char, 5 << 20)[12345], 0);
    arena_free(&arena);
}

static void an_arena_takes_what_another_has_left_and_no_more(void **state)
{
    (void)state;
    Spares spares = SPARES_START;
    Arena first = {.spares = &spares}, second = first, third = first;
    void *left = arena_take(&first, 24);
    arena_free(&first);
    assert_ptr_equal(arena_take(&second, 8), left);
    assert_ptr_not_equal(arena_take(&third, 8), left);
    arena_free(&second);
    arena_free(&third);
    spares_free(&spares);
}

static void allocations_of_any_size_stay_apart_over_many_slabs(void **state)
{
    (void)state;
    enum { COUNT = 600, STEP = 131 };
    Spares spares = SPARES_START;
    Arena arena = {.spares = &spares};
    char *taken[COUNT];
    for (size_t i = 1; i < COUNT; i++)
        taken[i] = memset(arena_take(&arena, i * STEP), (int)(i % 100), i * STEP);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(taken[i][0] == (char)(i % 100) && taken[i][i * STEP - 1] == taken[i][0]);
    assert_true(spares.slab_count > 1);
    arena_free(&arena);
    spares_free(&spares);
}

static void a_pool_keeps_its_objects_together_and_apart_from_others(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    Arena arena = {0};
    Pool pool = {0};
    uint64_t **objects = ARENA_ARRAY(&arena, uint64_t *, COUNT);
    unsigned gaps = 0;
    for (uint64_t i = 0; i < COUNT; i++) {
        objects[i] = pool_take_zeroed(&pool, &arena, sizeof(uint64_t));
        *objects[i] += i;
        gaps += i && objects[i] != objects[i - 1] + 1;
        memset(arena_take(&arena, 100), 1, 100);
    }
    for (uint64_t i = 0; i < COUNT; i++)
        assert_int_equal(*objects[i], i);
    assert_in_range(gaps, 1, 40);
    arena_free(&arena);
}

static void table_finds_every_key_as_it_grows(void **state)
{
    (void)state;
    enum { KEYS = 1000 };
    Arena arena = {0};
    Table table = {0};
    Text keys[KEYS];
    for (int i = 0; i < KEYS; i++) {
        Buffer key = {.arena = &arena};
        buffer_format(&key, "a rather long key %d", i);
        keys[i] = buffer_text(&key);
        table_put(&arena, &table, keys[i], &keys[i]);
    }
    for (int i = 0; i < KEYS; i++)
        assert_ptr_equal(table_get(&table, text_copy(&arena, keys[i])), &keys[i]);
    assert_null(table_get(&table, TEXT("a rather long key")));
    arena_free(&arena);
}

static void buffer_writes_numbers_at_the_extremes(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer buffer = {.arena = &arena};
    const int64_t numbers[] = {0, 9, 10, -1, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_add_number(&buffer, numbers[i]);
        buffer_add_char(&buffer, ' ');
    }
    assert_string_equal(buffer_text(&buffer).start,
                        "0 9 10 -1 9223372036854775807 -9223372036854775808 ");
    arena_free(&arena);
}

static void suggestion_is_the_nearest_close_spelling(void **state)
{
    (void)state;
    Suggestion near = {.typed = TEXT("gfx090")}, far = {.typed = TEXT("pentium")};
    const char *const names[] = {"fiji", "gfx1030", "gfx900"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&near, text_of(names[i]));
        suggestion_offer(&far, text_of(names[i]));
    }
    assert_true(text_is(near.best, "gfx900"));
    assert_int_equal(far.best.length, 0);
}

static void bit_arithmetic_holds_at_full_width(void **state)
{
    (void)state;
    assert_true(low_mask(64) == UINT64_MAX);
    assert_true(sign_extend(0x8000, 16) == -32768);
    assert_true(sign_extend(UINT64_MAX, 64) == -1);
    assert_true(fits_signed(-32768, 16) && !fits_signed(32768, 16));
    assert_true(fits_unsigned(65535, 16) && !fits_unsigned(-1, 32));
    assert_int_equal(reverse_bits(0x12345678), 0x1e6a2c48);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_reuses_its_memory_after_a_reset),
        cmocka_unit_test(an_arena_takes_what_another_has_left_and_no_more),
        cmocka_unit_test(allocations_of_any_size_stay_apart_over_many_slabs),
        cmocka_unit_test(a_pool_keeps_its_objects_together_and_apart_from_others),
        cmocka_unit_test(table_finds_every_key_as_it_grows),
        cmocka_unit_test(buffer_writes_numbers_at_the_extremes),
        cmocka_unit_test(suggestion_is_the_nearest_close_spelling),
        cmocka_unit_test(bit_arithmetic_holds_at_full_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
