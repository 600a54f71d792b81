/* The lane check, tried with rules that use no matcher and ask nothing. */
#include "support/one_rule.h"

#define ARGUMENTS                \
    "bb.0:\n"                    \
    "%0:vgpr_32 = COPY $vgpr0\n" \
    "%1:sreg_32 = COPY $sgpr0\n"
#define ALL_LANES "$exec = S_MOV_B64 -1\n"
#define NOT(result, source) result ":vgpr_32 = V_NOT_B32_e32 " source ", implicit $exec\n"
#define XOR "%9:vgpr_32 = V_XOR_B32_e64 %3, %0, implicit $exec\nS_ENDPGM 0, implicit %9\n"
#define LOOP(inside)                                                                      \
    "bb.1:\n" inside "SI_LOOP undef %8:sreg_64, %bb.1, implicit-def $exec, implicit-def " \
    "dead $scc, implicit $exec\nbb.2:\n"

typedef bool (*RuleFunction)(Rewrite *, const Inst *);

/* `reason` is part of the refusal, or NULL if the rule should fire. */
static void assert_outcome(RuleFunction rule, const char *body, const char *reason)
{
    Outcome outcome = {0};
    sample_parse(&outcome.sample, "gfx900", body);
    run_one_rule(&outcome, (Pass){0}, V_XOR_B32, rule);
    assert_int_equal(outcome.rewrites, !reason);
    if (reason)
        assert_contains(outcome.reason, reason);
    sample_free(&outcome.sample);
}

static bool read_behind_def(Rewrite *rw, const Inst *inst)
{
    rewrite_edit(rw, inst)->src[0] = def_of(inst->src[0])->src[0];
    return true;
}

static void a_read_may_move_to_more_lanes_but_not_out_of_its_loop(void **state)
{
    (void)state;
    assert_outcome(read_behind_def, ARGUMENTS NOT("%3", "%1") ALL_LANES XOR, NULL);
    assert_outcome(read_behind_def, ARGUMENTS LOOP(NOT("%3", "%1")) XOR, NULL);
    assert_outcome(read_behind_def,
                   ARGUMENTS LOOP("%2:sreg_32 = S_BREV_B32 %1\n" NOT("%3", "%2")) XOR,
                   "%2 changes in a loop");
}

static bool read_twin(Rewrite *rw, const Inst *inst)
{
    const Inst *twin = def_of(inst->src[0])->prev;
    while (op_of(twin) != V_NOT_B32)
        twin = twin->prev;
    rewrite_edit(rw, inst)->src[0] = value_of(twin->dst[0]);
    return true;
}

static void a_new_read_needs_a_def_in_all_its_lanes(void **state)
{
    (void)state;
    assert_outcome(read_twin, ARGUMENTS NOT("%2", "%1") NOT("%3", "%1") XOR, NULL);
    assert_outcome(read_twin, ARGUMENTS NOT("%2", "%1") ALL_LANES NOT("%3", "%1") XOR,
                   "switched on since %2 was made");
}

static bool move_to_top(Rewrite *rw, const Inst *inst)
{
    rewrite_move_before(rw, def_of(inst->src[0]), def_of(inst->src[1])->next);
    return true;
}

static void nothing_moves_to_fewer_lanes(void **state)
{
    (void)state;
    assert_outcome(move_to_top, ARGUMENTS NOT("%3", "%0") XOR, NULL);
    assert_outcome(move_to_top, ARGUMENTS ALL_LANES NOT("%3", "%0") XOR,
                   "switched on since %3 was made");
    assert_outcome(move_to_top, ARGUMENTS ALL_LANES "%3:sreg_32 = S_MOV_B32 $exec_lo\n" XOR,
                   "must run for just the lanes that it does");
}

static bool erase_previous(Rewrite *rw, const Inst *inst)
{
    return rewrite_erase(rw, inst->prev);
}

static void a_write_of_exec_stays(void **state)
{
    (void)state;
    assert_outcome(erase_previous, ARGUMENTS NOT("%3", "%0") ALL_LANES XOR, "sets EXEC");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_may_move_to_more_lanes_but_not_out_of_its_loop),
        cmocka_unit_test(a_new_read_needs_a_def_in_all_its_lanes),
        cmocka_unit_test(nothing_moves_to_fewer_lanes),
        cmocka_unit_test(a_write_of_exec_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
