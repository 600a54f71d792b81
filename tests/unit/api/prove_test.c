/* -prove must refute a wrong rewrite. No real rule is wrong, so these are made to be. */
#include "rewrite/accesses.h"
#include "support/own_pass.h"
#include "support/unit.h"

#include <sys/wait.h>

/* Right only if the compared value can never be 7. */
static bool never_equal(Rewrite *rw, const Inst *compare)
{
    rewrite_edit(rw, compare)->form.op = V_CMP_F_U32;
    return true;
}

/* An access that is 4 bytes out. */
static bool slip_offset(Rewrite *rw, const Inst *access)
{
    if (memory_op_of(access)->format != FORMAT_GLOBAL)
        return false;
    draft_field(rewrite_edit(rw, access), MEMORY_OFFSET)->value += 4;
    return true;
}

/* Right only for a load of the second word of the load before it. */
static bool take_second_word(Rewrite *rw, const Inst *load)
{
    return memory_op_of(load)->format == FORMAT_SMEM && memory_op_of(load)->bytes == 4 &&
           rewrite_to_value(rw, load, operand_part(value_of(load->prev->dst[0]), SUB1));
}

static const Rule rules[] = {
    {.name = "never-equal", .at_inst = never_equal, .ops = OPS(V_CMP_EQ_U32)},
    {.name = "slip-offset", .at_inst = slip_offset, .traits = TRAIT_LOAD},
    {.name = "take-second-word", .at_inst = take_second_word, .traits = TRAIT_LOAD},
};
static const RuleSet set = RULE_SET(rules);
static const Pass faulty = {.name = "faulty", .sets = SETS(&set)};

#define FUNCTION(name, factor)                                   \
    "---\nname: " name "\nbody: |\n  bb.0:\n"                    \
    "    %0:vgpr_32 = COPY $vgpr0\n"                             \
    "    %1:sreg_32 = S_MOV_B32 " #factor "\n"                   \
    "    %2:vgpr_32 = V_MUL_LO_U32_e64 %0, %1, implicit $exec\n" \
    "    %3:sreg_64 = V_CMP_EQ_U32_e64 %2, 7, implicit $exec\n"  \
    "    S_ENDPGM 0, implicit %3\n...\n"

#define TWO_LOADS(name, offset)                                                        \
    "---\nname: " name "\nbody: |\n  bb.0:\n"                                          \
    "    %0:sgpr_64 = COPY $sgpr0_sgpr1\n"                                             \
    "    %1:sgpr_64 = S_LOAD_DWORDX2_IMM %0, 8, 0 :: (invariant load (s64))\n"         \
    "    %2:sgpr_32 = S_LOAD_DWORD_IMM %0, " #offset ", 0 :: (invariant load (s32))\n" \
    "    S_ENDPGM 0, implicit %2\n...\n"

static void note_proof(void *buffer, const GcnOptProof *proof)
{
    buffer_format(buffer, "%s, line %u, %s %u: %s", proof->function, (unsigned)proof->line,
                  proof->rule, (unsigned)proof->rewrite,
                  proof->outcome == GCNOPT_PROVED ? "proved\n" : proof->inputs);
}

static GcnOptStatus prove_faulty_pass(const char *mir, Buffer *log, Buffer *proofs)
{
    GcnOptOptions options = {
        .prove = true, .prove_timeout = 60000, .on_proof = note_proof, .on_proof_context = proofs};
    return run_own_pass(&faulty, options, mir, log);
}

static void a_wrong_rewrite_is_refuted_with_its_inputs(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena}, proofs = {.arena = &arena};
    const char *mir = FUNCTION("even", 1000002) FUNCTION("odd", 1000003);
    assert_int_equal(prove_faulty_pass(mir, &log, &proofs), GCNOPT_DIFFERENT);

    assert_contains(buffer_text(&proofs).start,
                    "even, line 8, never-equal 1: proved\nodd, line 18, never-equal 2: ");
    assert_contains(buffer_text(&proofs).start, "0x4b8b38ed");
    assert_contains(buffer_text(&log).start, "error: rewrite 2, by never-equal, is refuted");
    assert_contains(buffer_text(&log).start, "  + %3 = V_CMP_F_U32_e64 %2, 7\n");
    assert_contains(buffer_text(&log).start, "prove: 1 proved, 1 refuted, 0 not proved");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    arena_free(&arena);
}

static void a_wrong_address_is_refuted(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena}, proofs = {.arena = &arena};
    const char *mir = "name: f\nbody: |\n  bb.0:\n"
                      "    %0:vreg_64 = COPY $vgpr0_vgpr1\n"
                      "    %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 8, 0, implicit $exec\n"
                      "    S_ENDPGM 0, implicit %1\n";
    assert_int_equal(prove_faulty_pass(mir, &log, &proofs), GCNOPT_DIFFERENT);
    assert_contains(buffer_text(&log).start, "by slip-offset, is refuted");
    arena_free(&arena);
}

static void a_loaded_word_is_known_by_its_address(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer log = {.arena = &arena}, proofs = {.arena = &arena};
    prove_faulty_pass(TWO_LOADS("same", 12) TWO_LOADS("next", 16), &log, &proofs);
    assert_contains(buffer_text(&proofs).start, "same, line 7, take-second-word 1: proved\n");
    assert_contains(buffer_text(&log).start, "prove: 1 proved, 0 refuted, 1 not proved");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_rewrite_is_refuted_with_its_inputs),
        cmocka_unit_test(a_wrong_address_is_refuted),
        cmocka_unit_test(a_loaded_word_is_known_by_its_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
