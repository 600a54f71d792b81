/* Commit and the driver, tried with rules that are wrong on purpose. */
#include "support/one_rule.h"

static const char body[] = "bb.0:\n"
                           "%0:vgpr_32 = COPY $vgpr0\n"
                           "%1:sreg_32 = COPY $sgpr0\n"
                           "%2:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec\n"
                           "%3:sreg_32 = S_AND_B32 %1, 7, implicit-def $scc\n"
                           "%4:vgpr_32 = V_XOR_B32_e64 killed %2, %0, implicit $exec\n"
                           "%5:sreg_32 = S_CSELECT_B32 %3, 0, implicit $scc\n"
                           "S_ENDPGM 0, implicit %4, implicit %5\n";

static void run(Outcome *outcome, Pass pass, Op op, bool (*at_inst)(Rewrite *, const Inst *))
{
    sample_parse(&outcome->sample, "gfx900", body);
    run_one_rule(outcome, pass, op, at_inst);
}

static void assert_refused(Op op, bool (*at_inst)(Rewrite *, const Inst *), const char *reason)
{
    Outcome outcome = {0};
    sample_parse(&outcome.sample, "gfx900", body);
    const char *before = sample_text(&outcome.sample);
    run_one_rule(&outcome, (Pass){0}, op, at_inst);
    assert_int_equal(outcome.rewrites, 0);
    assert_contains(outcome.reason, reason);
    assert_string_equal(sample_text(&outcome.sample), before);
    sample_free(&outcome.sample);
}

static bool stage_much_and_a_literal(Rewrite *rw, const Inst *inst)
{
    Operand inverted = rewrite_insert_before(rw, inst, DRAFT(rw, V_NOT_B32, inst->src[0]));
    rewrite_hint(rw, inst->dst[0].reg, inst->src[1]);
    return rewrite_replace(rw, inst, DRAFT(rw, V_XOR_B32, inverted, immediate(12345)));
}

static void one_illegal_draft_leaves_no_trace_of_the_rest(void **state)
{
    (void)state;
    assert_refused(V_XOR_B32, stage_much_and_a_literal, "literal");
}

static bool overwrite_scc(Rewrite *rw, const Inst *inst)
{
    rewrite_insert_before(rw, inst, DRAFT(rw, S_OR_B32, immediate(1), immediate(2)));
    return true;
}

static bool change_scc(Rewrite *rw, const Inst *inst)
{
    return rewrite_replace(rw, inst, DRAFT(rw, S_ADD_U32, inst->src[0], inst->src[1]));
}

static bool drop_scc(Rewrite *rw, const Inst *inst)
{
    return rewrite_to_value(rw, inst, immediate(0));
}

static void a_live_scc_is_not_overwritten_changed_or_dropped(void **state)
{
    (void)state;
    assert_refused(V_XOR_B32, overwrite_scc, "SCC is live");
    assert_refused(S_AND_B32, change_scc, "SCC is live");
    assert_refused(S_AND_B32, drop_scc, "SCC is live");
}

static bool become_constant(Rewrite *rw, const Inst *inst)
{
    return rewrite_to_value(rw, inst, immediate(-1));
}

static void a_pass_that_erases_dead_code_follows_the_whole_chain(void **state)
{
    (void)state;
    Outcome outcome = {0};
    run(&outcome, (Pass){.erases_dead = true}, V_XOR_B32, become_constant);
    assert_string_equal(sample_inst_text(&outcome.sample, 0), "%1:sreg_32 = COPY $sgpr0");
    assert_string_equal(sample_inst_text(&outcome.sample, 2),
                        "%4:vgpr_32 = V_MOV_B32_e32 -1, implicit $exec");
    sample_free(&outcome.sample);
}

static bool commute_for_ever(Rewrite *rw, const Inst *inst)
{
    return draft_commute(rw, rewrite_edit(rw, inst));
}

static void rules_that_never_settle_are_stopped(void **state)
{
    (void)state;
    Outcome outcome = {0};
    run(&outcome, (Pass){.settles = true}, V_XOR_B32, commute_for_ever);
    assert_false(outcome.settled);
    assert_int_equal(outcome.sample.diagnostics.errors, 1);
    sample_free(&outcome.sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_illegal_draft_leaves_no_trace_of_the_rest),
        cmocka_unit_test(a_live_scc_is_not_overwritten_changed_or_dropped),
        cmocka_unit_test(a_pass_that_erases_dead_code_follows_the_whole_chain),
        cmocka_unit_test(rules_that_never_settle_are_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
