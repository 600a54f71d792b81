/* The cost model, tried with one rule that always asks to fuse an AND into the OR that reads it. */
#include "rewrite/cost.h"
#include "support/one_rule.h"

#define ARGUMENTS                \
    "bb.0:\n"                    \
    "%0:vgpr_32 = COPY $vgpr0\n" \
    "%1:vgpr_32 = COPY $vgpr1\n" \
    "%2:vgpr_32 = COPY $vgpr2\n" \
    "%3:sreg_32 = COPY $sgpr0\n" \
    "%4:sreg_32 = COPY $sgpr1\n"
#define AND(sources) "%5:vgpr_32 = V_AND_B32_" sources ", implicit $exec\n"
#define OR(other) "%6:vgpr_32 = V_OR_B32_e64 %5, " other ", implicit $exec\n"
#define LOOP(inside) "bb.1:\n" inside "S_CBRANCH_EXECZ %bb.1, implicit $exec\nbb.2:\n"
#define CALL "$sgpr30_sgpr31 = SI_CALL undef %9:sreg_64, 0, csr_amdgpu\n"
#define RETURN "SI_RETURN implicit %6"
#define END "S_ENDPGM 0, implicit %6"

static bool fuse(Rewrite *rw, const Inst *inst)
{
    const Inst *mask = def_of(inst->src[0]);
    return replace_if_cheaper(rw, inst,
                              DRAFT(rw, V_AND_OR_B32, mask->src[0], mask->src[1], inst->src[1]));
}

/* `expected` is part of the reason for a refusal, or else of the function afterwards. */
static void assert_outcome(const char *cpu, const char *body, const char *expected)
{
    Outcome outcome = {0};
    sample_parse(&outcome.sample, cpu, body);
    run_one_rule(&outcome, (Pass){.erases_dead = true}, V_OR_B32, fuse);
    assert_true(outcome.settled);
    assert_contains(outcome.reason ? outcome.reason : sample_text(&outcome.sample), expected);
    sample_free(&outcome.sample);
}

static void a_producer_counts_only_if_it_dies(void **state)
{
    (void)state;
    assert_outcome("gfx900", ARGUMENTS AND("e64 %0, %1") OR("%2") END "\n",
                   "V_AND_OR_B32_e64 %0, %1, %2");
    assert_outcome("gfx900", ARGUMENTS AND("e64 %0, %1") OR("%2") END ", implicit %5\n",
                   "it would save neither cycles nor bytes");
}

static void a_literal_goes_into_a_move_only_where_it_must(void **state)
{
    (void)state;
    const char *body = ARGUMENTS AND("e32 1000, %1") OR("%2") END "\n";
    assert_outcome("gfx900", body,
                   "%7:sreg_32 = S_MOV_B32 1000\n    %6:vgpr_32 = V_AND_OR_B32_e64 %7, %1, %2");
    assert_outcome("gfx1030", body, "V_AND_OR_B32_e64 1000, %1, %2");
}

static void an_sgpr_too_many_costs_a_move(void **state)
{
    (void)state;
    const char *body = ARGUMENTS AND("e64 %3, %1") OR("%4") END "\n";
    assert_outcome("gfx900", body, "it would save neither cycles nor bytes");
    assert_outcome("gfx1030", body, "V_AND_OR_B32_e64 %3, %1, %4");
}

static void an_operation_that_the_gpu_lacks_is_refused(void **state)
{
    (void)state;
    assert_outcome("fiji", ARGUMENTS AND("e64 %0, %1") OR("%2") END "\n", "on this GPU");
}

static void a_saving_outside_a_loop_does_not_pay_for_work_inside(void **state)
{
    (void)state;
    assert_outcome("gfx900", ARGUMENTS AND("e32 1000, %1") LOOP(OR("%2")) END "\n",
                   "it would move work into a loop");
}

/* A function would have to save the register for its caller. A kernel has no caller. */
static void two_sources_are_not_kept_across_a_call_in_place_of_one(void **state)
{
    (void)state;
    assert_outcome("gfx900", ARGUMENTS AND("e64 %0, %1") CALL "bb.1:\n" OR("%2") RETURN "\n",
                   "there is no VGPR to spare");
    assert_outcome("gfx900", ARGUMENTS AND("e64 %0, %1") CALL "bb.1:\n" OR("%2") END "\n",
                   "V_AND_OR_B32_e64 %0, %1, %2");
}

static bool weigh_often_then_fuse(Rewrite *rw, const Inst *inst)
{
    for (unsigned i = 0; i < 20 && fuse(rw, inst); i++)
        rewrite_begin(rw, inst);
    return fuse(rw, inst);
}

static void an_attempt_that_is_dropped_reserves_no_register(void **state)
{
    (void)state;
    Outcome outcome = {0};
    sample_parse(&outcome.sample, "gfx900",
                 ARGUMENTS AND("e64 %0, %1") "bb.1:\n" OR("%2") END "\n");
    run_one_rule(&outcome, (Pass){.erases_dead = true}, V_OR_B32, weigh_often_then_fuse);
    assert_null(outcome.reason);
    assert_int_equal(outcome.rewrites, 1);
    sample_free(&outcome.sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_producer_counts_only_if_it_dies),
        cmocka_unit_test(a_literal_goes_into_a_move_only_where_it_must),
        cmocka_unit_test(an_sgpr_too_many_costs_a_move),
        cmocka_unit_test(an_operation_that_the_gpu_lacks_is_refused),
        cmocka_unit_test(a_saving_outside_a_loop_does_not_pay_for_work_inside),
        cmocka_unit_test(two_sources_are_not_kept_across_a_call_in_place_of_one),
        cmocka_unit_test(an_attempt_that_is_dropped_reserves_no_register),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
