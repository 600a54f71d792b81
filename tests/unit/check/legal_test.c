/* The limits that tests/table cannot show, since it has only physical registers and plain
 * constants, or since llc does not enforce them. */
#include "check/legal.h"
#include "support/sample.h"

#include <stdio.h>

#define EXEC ", implicit $exec"
#define MODE ", implicit $mode, implicit $exec"
#define LEGAL NULL

typedef struct Case {
    const char *gpu, *instruction;
    const char *violation; /* some of its words */
} Case;

static const char registers[] = "bb.0:\n"
                                "%v:vgpr_32 = IMPLICIT_DEF\n"
                                "%a:av_32 = IMPLICIT_DEF\n"
                                "%s:sreg_32 = IMPLICIT_DEF\n"
                                "%pair:sreg_64 = IMPLICIT_DEF\n"
                                "%mask:sreg_64_xexec = IMPLICIT_DEF\n"
                                "%wide:vreg_128_align2 = IMPLICIT_DEF\n";

static const Inst *parse(Sample *sample, const char *gpu, const char *instruction)
{
    char body[512];
    (void)snprintf(body, sizeof body, "%s%s", registers, instruction);
    sample_parse(sample, gpu, body);
    return sample->function->blocks.items[0]->last;
}

static void check_cases(const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        Sample sample;
        const Inst *inst = parse(&sample, test->gpu, test->instruction);
        Violation found = legal_check(sample.function, inst);
        if (found ? !test->violation || !strstr(found, test->violation) : test->violation != LEGAL)
            fail_msg("%s: %s: %s", test->gpu, test->instruction, found ? found : "legal");
        sample_free(&sample);
    }
}

static void classes_must_fit(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"gfx90a", "%0:vgpr_32 = V_NOT_B32_e32 %a" EXEC, "AGPR"},
        {"gfx900", "%0:sreg_32 = V_NOT_B32_e32 %v" EXEC, "SGPR"},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_e32 %pair" EXEC, "wrong size"},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_e32 %pair.sub1" EXEC, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_e32 %pair.sub2" EXEC, "subregister"},
        {"gfx900", "%0:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %mask" EXEC, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %pair" EXEC, "EXEC"},
        {"gfx1030", "%0:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %mask" EXEC, "wrong size"},
        {"gfx900", "%0:vgpr_32 = V_CVT_F32_F64_e32 %wide.sub1_sub2" MODE, LEGAL},
        {"gfx90a", "%0:vgpr_32 = V_CVT_F32_F64_e32 %wide.sub1_sub2" MODE, "even"},
        {"gfx90a", "%0:vgpr_32 = V_CVT_F32_F64_e32 %wide.sub2_sub3" MODE, LEGAL},
        {"gfx1100", "%0:vgpr_32 = V_CVT_F32_F16_t16_e64 0, %v.hi16, 0, 0, 0" MODE, LEGAL},
        {"gfx1100", "%0:vgpr_32 = V_CVT_F32_F16_t16_e64 0, %v, 0, 0, 0" MODE, "wrong size"},
        {"gfx1100", "%0:vgpr_32 = V_CVT_F32_F16_t16_e32 %v.hi16" MODE, "first 128"},
        {"gfx1200", "$vgpr200 = V_CVT_F32_F16_fake16_e32 $vgpr127" MODE, LEGAL},
        {"gfx1200", "$vgpr0 = V_CVT_F32_F16_fake16_e32 $vgpr128" MODE, "first 128"},
        {"gfx900", "%0:vgpr_32, $sgpr_null64 = V_ADD_CO_U32_e64 %v, %v, 0" EXEC, "null"},
        {"gfx900", "$vgpr0 = V_MAC_F32_e32 $vgpr1, $vgpr2, $vgpr3" MODE, "tied"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void the_bus_counts_distinct_values(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"gfx900", "%0:vgpr_32 = V_AND_B32_e64 %s, %s" EXEC, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_AND_B32_e64 %pair.sub0, %pair.sub1" EXEC, "constant bus"},
        {"gfx1030", "%0:vgpr_32 = V_BFI_B32_e64 99, %s, 99" EXEC, LEGAL},
        {"gfx1030", "%0:vgpr_32 = V_BFI_B32_e64 99, %s, %pair.sub0" EXEC, "constant bus"},
        {"gfx1030", "%0:vgpr_32 = V_BFI_B32_e64 $sgpr_null, %s, %pair.sub0" EXEC, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_e32 %s, implicit $exec, implicit $m0", "constant bus"},
        {"gfx900", "%0:vgpr_32 = V_WRITELANE_B32 %s, $m0, %v", LEGAL},
        {"gfx900", "%0:vgpr_32 = V_MADAK_F32 %s, %v, 0" MODE, "constant bus"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void literals_hold_32_bits(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"gfx900", "%0:sreg_64 = S_MOV_B64 4294967295", LEGAL},
        {"gfx900", "%0:sreg_64 = S_MOV_B64 -17", "too wide"},
        {"gfx900", "%0:sreg_64 = S_MOV_B64_IMM_PSEUDO -17", LEGAL},
        {"gfx900", "%0:sreg_64 = S_NOT_B64 2147483647, implicit-def $scc", LEGAL},
        {"gfx900", "%0:sreg_64 = S_NOT_B64 2147483648, implicit-def $scc", "too wide"},
        {"gfx900", "%0:vgpr_32 = V_CVT_F32_F64_e32 4294967296" MODE, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_CVT_F32_F64_e32 4294967297" MODE, "too wide"},
        {"gfx900", "%0:sreg_32 = S_MOVK_I32 32768", "16-bit"},
        {"gfx900", "S_CMPK_LT_U32 %s, 32768, implicit-def $scc", LEGAL},
        {"gfx900", "S_CMPK_LT_U32 %s, -1, implicit-def $scc", "16-bit"},
        {"gfx90a", "%0:av_64_align2 = AV_MOV_B64_IMM_PSEUDO 4294967297" EXEC, LEGAL},
        {"gfx90a", "%0:av_64_align2 = AV_MOV_B64_IMM_PSEUDO 99" EXEC, "each half"},
        {"gfx900", "%0:sreg_32 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @g", LEGAL},
        {"gfx900", "%0:sreg_32 = S_MOV_B32 target-flags(amdgpu-abs64) @g", "64-bit relocation"},
        {"gfx900", "%0:sreg_32 = S_MUL_I32 target-flags(amdgpu-abs32-lo) @g, 99", "two literals"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void modifiers_must_mean_something(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"gfx900", "%0:vgpr_32 = V_LDEXP_F32_e64 1, %v, 0, %v, 0, 0" MODE, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_LDEXP_F32_e64 0, %v, 1, %v, 0, 0" MODE, "no such modifier"},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_sdwa 16, %v, 0, 6, 0, 0" EXEC, LEGAL},
        {"gfx900", "%0:vgpr_32 = V_RCP_F32_sdwa 16, %v, 0, 0, 6, 0, 0" MODE, "sign-extend"},
        {"gfx900", "%0:vgpr_32 = V_NOT_B32_sdwa 0, %v, 0, 5, 2, 6" EXEC, "preserves"},
        {"fiji", "%0:vgpr_32 = V_MAC_F32_sdwa 0, %v, 0, %v, %v, 0, 0, 5, 0, 6, 6" MODE, "whole"},
        {"fiji", "%0:sreg_64 = V_CMP_EQ_U32_sdwa 0, %v, 0, %v, 0, 5, 6" EXEC, "only to VCC"},
        {"gfx900", "%0:sreg_64 = V_CMP_EQ_U32_sdwa 0, %v, 0, %v, 0, 5, 6" EXEC, LEGAL},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void copies_keep_their_size_and_bank(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"gfx900", "%0:vgpr_32 = COPY %s", LEGAL},
        {"gfx900", "%0:sreg_32 = COPY %v", "vector register into a scalar"},
        {"gfx900", "%0:vgpr_32 = COPY %pair", "different sizes"},
        {"gfx900", "%0:vreg_64 = REG_SEQUENCE %v, %subreg.sub0, %s, %subreg.sub1", LEGAL},
        {"gfx900", "%0:vreg_64 = REG_SEQUENCE %v, %subreg.sub0, %pair, %subreg.sub1", "sizes"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void operands_know_their_classes(void **state)
{
    (void)state;
    Sample sample;
    const Inst *inst =
        parse(&sample, "gfx900", "%0:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, %s, %pair" EXEC);
    const char *const names[] = {"vgpr_32", "vgpr_32", "sreg_32", "sreg_64_xexec"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        assert_ptr_equal(legal_class_for(sample.function, inst, &inst->dst[i]),
                         class_find(text_of(names[i])));
    sample_free(&sample);
}

static unsigned bytes_of(const char *instruction)
{
    Sample sample;
    const Inst *inst = parse(&sample, "gfx1030", instruction);
    unsigned bytes = encoded_bytes(sample.function, inst);
    sample_free(&sample);
    return bytes;
}

static void sizes_include_the_literal(void **state)
{
    (void)state;
    assert_int_equal(bytes_of("%0:vgpr_32 = V_NOT_B32_e32 64" EXEC), 4);
    assert_int_equal(bytes_of("%0:vgpr_32 = V_NOT_B32_e32 65" EXEC), 8);
    assert_int_equal(bytes_of("%0:vgpr_32 = V_BFI_B32_e64 65, 65, %v" EXEC), 12);
    assert_int_equal(bytes_of("%0:sreg_32 = S_MOVK_I32 65"), 4);
    assert_int_equal(bytes_of("%0:vgpr_32 = V_FMAAK_F32 %v, %v, 0" MODE), 8);
}

/* Under -as-llc an opcode may be one that the GPU lacks, and gfx7 has no inline half. */
static void a_rewrite_may_make_no_constant_that_the_verifier_rejects(void **state)
{
    (void)state;
    Sample sample;
    const Inst *inst =
        parse(&sample, "gfx700", "%0:vgpr_32 = V_MAD_MIX_F32 0, %v, 0, %v, 0, 0, 0, 0, 0" MODE);
    assert_non_null(legal_check_leniently(sample.function, inst));
    assert_non_null(legal_check_operands(sample.function, inst));
    sample_free(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_must_fit),
        cmocka_unit_test(the_bus_counts_distinct_values),
        cmocka_unit_test(literals_hold_32_bits),
        cmocka_unit_test(a_rewrite_may_make_no_constant_that_the_verifier_rejects),
        cmocka_unit_test(modifiers_must_mean_something),
        cmocka_unit_test(copies_keep_their_size_and_bank),
        cmocka_unit_test(operands_know_their_classes),
        cmocka_unit_test(sizes_include_the_literal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
