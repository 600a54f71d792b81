/* -check must name the first rewrite at fault. No real rule is wrong, so this one is made to be. */
#include "rewrite/rewrite.h"
#include "support/own_pass.h"
#include "support/unit.h"

/* Right only while the shift is 32 or more. */
static bool wrap_shift(Rewrite *rw, const Inst *inst)
{
    int64_t shift = inst->src[0].value;
    rewrite_edit(rw, inst)->src[0] = immediate(shift >= 32 ? shift - 32 : 0);
    return true;
}

static const Rule rules[] = {
    {.name = "wrap-shift", .at_inst = wrap_shift, .ops = OPS(V_LSHRREV_B32)}};
static const RuleSet set = RULE_SET(rules);
static const Pass faulty = {.name = "faulty", .sets = SETS(&set)};

#define SHIFT(number, amount) \
    "    %" #number ":vgpr_32 = V_LSHRREV_B32_e64 " #amount ", %0, implicit $exec\n"
#define FUNCTION(name, shifts)                                                     \
    "---\nname: " name "\nbody: |\n  bb.0:\n    %0:vgpr_32 = COPY $vgpr0\n" shifts \
    "    S_ENDPGM 0, implicit %1, implicit %2, implicit %3, implicit %4\n...\n"

static const char mir[] = FUNCTION("right", SHIFT(1, 33) SHIFT(2, 34) SHIFT(3, 35) SHIFT(4, 36))
    FUNCTION("wrong", SHIFT(1, 33) SHIFT(2, 7) SHIFT(3, 35) SHIFT(4, 9))
        FUNCTION("wrong_again", SHIFT(1, 5) SHIFT(2, 34) SHIFT(3, 35) SHIFT(4, 36));

static GcnOptStatus check_with_limit(uint64_t limit, Buffer *log)
{
    GcnOptOptions options = {.check = true, .limit_rewrites = true, .rewrite_limit = limit};
    return run_own_pass(&faulty, options, mir, log);
}

static void names_the_first_bad_rewrite_of_each_function(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena};
    assert_int_equal(check_with_limit(100, &log), GCNOPT_DIFFERENT);
    assert_contains(buffer_text(&log).start, "error: 'wrong' is different");
    assert_contains(buffer_text(&log).start,
                    "at fault is number 6, by wrap-shift; -rewrite-limit=5 stops short of it\n"
                    "in.mir:18:18: remark: wrap-shift applied (rewrite 6, faulty)\n"
                    "  - %2 = V_LSHRREV_B32_e64 7, %0\n"
                    "  + %2 = V_LSHRREV_B32_e64 0, %0\n");
    assert_contains(buffer_text(&log).start, "at fault is number 9,");
    assert_contains(buffer_text(&log).start,
                    "check: 1 same, 2 different, 0 not judged; 12 of 12 rewritten");
    arena_free(&arena);
}

static void the_limit_that_it_gives_is_the_last_good_one(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena};
    assert_int_equal(check_with_limit(5, &log), GCNOPT_OK);
    assert_contains(buffer_text(&log).start,
                    "check: 3 same, 0 different, 0 not judged; 5 of 5 rewritten");
    assert_int_equal(check_with_limit(6, &log), GCNOPT_DIFFERENT);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_first_bad_rewrite_of_each_function),
        cmocka_unit_test(the_limit_that_it_gives_is_the_last_good_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
