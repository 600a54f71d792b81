/* -prove must refute a wrong rewrite. No real rule is wrong, so this one is made to be. */
#include "api/session.h"
#include "rewrite/rewrite.h"
#include "support/unit.h"

#include <sys/wait.h>

/* Right only if the compared value can never be 7. */
static bool never_equal(Rewrite *rw, const Inst *compare)
{
    rewrite_edit(rw, compare)->form.op = V_CMP_F_U32;
    return true;
}

static const Rule rules[] = {
    {.name = "never-equal", .at_inst = never_equal, .ops = OPS(V_CMP_EQ_U32)}};
static const RuleSet set = RULE_SET(rules);
static const Pass faulty = {.name = "faulty", .sets = SETS(&set)};

#define FUNCTION(name, factor)                                   \
    "---\nname: " name "\nbody: |\n  bb.0:\n"                    \
    "    %0:vgpr_32 = COPY $vgpr0\n"                             \
    "    %1:sreg_32 = S_MOV_B32 " #factor "\n"                   \
    "    %2:vgpr_32 = V_MUL_LO_U32_e64 %0, %1, implicit $exec\n" \
    "    %3:sreg_64 = V_CMP_EQ_U32_e64 %2, 7, implicit $exec\n"  \
    "    S_ENDPGM 0, implicit %3\n...\n"

static const char mir[] = FUNCTION("even", 1000002) FUNCTION("odd", 1000003);

static void note_proof(void *buffer, const GcnOptProof *proof)
{
    buffer_format(buffer, "%s, line %u, %s %u: %s", proof->function, (unsigned)proof->line,
                  proof->rule, (unsigned)proof->rewrite,
                  proof->outcome == GCNOPT_PROVED ? "proved\n" : proof->inputs);
}

static void a_wrong_rewrite_is_refuted_with_its_inputs(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena}, proofs = {.arena = &arena};
    GcnOptOptions options = {.mcpu = "gfx900",
                             .passes = "none",
                             .prove = true,
                             .prove_timeout = 60000,
                             .on_proof = note_proof,
                             .on_proof_context = &proofs,
                             .log = {.write = mir_sink_into(&log).write, .context = &log}};
    GcnOptInput input = {.name = "in.mir", .text = mir, .length = strlen(mir)};
    GcnOpt *opt = gcnopt_open(&options, input, (GcnOptOutput){0});
    VECTOR_PUSH(&opt->arena, opt->pipeline, &faulty);
    while (gcnopt_next_function(opt))
        gcnopt_run_passes(opt);
    assert_int_equal(gcnopt_close(opt), GCNOPT_DIFFERENT);

    assert_contains(buffer_text(&proofs).start,
                    "even, line 8, never-equal 1: proved\nodd, line 18, never-equal 2: ");
    assert_contains(buffer_text(&proofs).start, "0x4b8b38ed");
    assert_contains(buffer_text(&log).start, "error: rewrite 2, by never-equal, is refuted");
    assert_contains(buffer_text(&log).start, "  + %3 = V_CMP_F_U32_e64 %2, 7\n");
    assert_contains(buffer_text(&log).start, "prove: 1 proved, 1 refuted, 0 not proved");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_rewrite_is_refuted_with_its_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
