/* What the parser makes of the text. The lit tests cover what the printer makes of that. */
#include "support/sample.h"

static void operands_are_named_wherever_the_text_puts_them(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx1030",
                 "bb.0:\n"
                 "%0:vgpr_32 = IMPLICIT_DEF\n"
                 "%1:vgpr_32 = V_ADDC_U32_e32 7, %0, implicit $exec, implicit killed $vcc, "
                 "implicit %0, implicit-def dead $vcc\n");
    const Inst *add = sample_inst(&sample, 1);
    const PhysReg vcc_lo = PHYS_WORDS(WORD_VCC, 1);
    assert_int_equal(add->src[0].value, 7);
    assert_true(phys_equal(add->dst[1].phys, vcc_lo));
    assert_int_equal(add->dst[1].flags, OPERAND_DEF | OPERAND_DEAD);
    assert_true(phys_equal(add->src[2].phys, vcc_lo));
    assert_int_equal(add->src[2].flags, OPERAND_KILLED);
    assert_int_equal(add->extra_count, 1);
    assert_ptr_equal(add->extra[0].reg, sample_reg(&sample, 0));
    sample_free(&sample);
}

static void modifiers_and_selections_go_with_their_operand(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900",
                 "bb.0:\n"
                 "%0:vgpr_32 = IMPLICIT_DEF\n"
                 "%1:vgpr_32 = V_OR_B32_sdwa 16, %0, 0, %0, 0, 5, 1, 0, 6, implicit $exec\n"
                 "%2:vgpr_32 = V_PK_ADD_F16 11, %0, 4, %0, 0, 0, 0, 0, 0, implicit $mode, "
                 "implicit $exec\n"
                 "%3:vgpr_32 = V_MAD_F16_gfx9_e64 10, %0, 4, %0, 1, %0, 1, 2, 0, implicit $mode, "
                 "implicit $exec\n");
    const Inst *sdwa = sample_inst(&sample, 1);
    assert_int_equal(sdwa->src[0].modifiers, MODIFIER_SEXT);
    assert_int_equal(sdwa->src[0].sel, SEL_BYTE_0);
    assert_int_equal(sdwa->src[1].sel, SEL_DWORD);
    assert_int_equal(sdwa->dst[0].sel, SEL_WORD_1);
    assert_int_equal(sdwa->unused, UNUSED_SEXT);

    const Inst *packed = sample_inst(&sample, 2);
    assert_int_equal(packed->src[0].modifiers, MODIFIER_NEG | MODIFIER_NEG_HI | MODIFIER_OP_SEL_HI);
    assert_int_equal(packed->src[1].modifiers, MODIFIER_OP_SEL);

    const Inst *mad = sample_inst(&sample, 3);
    assert_int_equal(mad->dst[0].modifiers, MODIFIER_OP_SEL);
    assert_int_equal(mad->src[0].modifiers, MODIFIER_ABS);
    assert_true(mad->clamp);
    assert_int_equal(mad->omod, OMOD_MUL_4);
    sample_free(&sample);
}

static void successors_are_the_branch_targets_and_then_the_next_block(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900",
                 "bb.0:\n"
                 "S_CBRANCH_EXECZ %bb.2, implicit $exec\n"
                 "S_CBRANCH_EXECNZ %bb.2, implicit $exec\n"
                 "bb.1:\n"
                 "S_ENDPGM 0\n"
                 "bb.2:\n"
                 "S_ENDPGM 0\n");
    Block *const *blocks = sample.function->blocks.items;
    assert_int_equal(blocks[0]->successors.count, 2);
    assert_ptr_equal(blocks[0]->successors.items[0].block, blocks[2]);
    assert_ptr_equal(blocks[0]->successors.items[1].block, blocks[1]);
    assert_int_equal(blocks[0]->successors.items[1].weight, 1 << 30);
    assert_int_equal(blocks[1]->successors.count, 0);
    assert_int_equal(blocks[2]->predecessors.count, 1);
    sample_free(&sample);
}

/* ---- Whole files ---- */

typedef struct Trickle {
    Text unread;
    size_t step;
} Trickle;

static ptrdiff_t read_a_little(void *context, char *bytes, size_t size)
{
    Trickle *trickle = context;
    MirSource whole = mir_source_of_text(&trickle->unread);
    return whole.read(whole.context, bytes, size < trickle->step ? size : trickle->step);
}

/* Reads `text` at most `step` bytes at a time, prints it to `out`, and gives its last function. */
static Function read_file(Text text, size_t step, Buffer *out)
{
    Trickle trickle = {text, step};
    Diagnostics diagnostics = {0};
    MirReader *reader = mir_open(out->arena, (MirSource){read_a_little, &trickle},
                                 &(MirOptions){.cpu = "gfx900"}, &diagnostics);
    Function last = {0};
    for (Document document; (document = mir_next_document(reader)).kind != DOCUMENT_END;) {
        if (document.kind == DOCUMENT_MODULE) {
            buffer_add(out, document.text);
            continue;
        }
        const Function *function = mir_parse_function(reader, &document, out->arena);
        assert_true(function && mir_print_function(function, mir_sink_into(out)));
        last = function ? *function : last;
    }
    assert_int_equal(diagnostics.errors, 0);
    return last;
}

static void the_frame_sets_the_mode_and_the_properties(void **state)
{
    (void)state;
    Arena arena = {0};
    Function function = read_file(TEXT("name: f\n"
                                       "noVRegs: false\n"
                                       "machineFunctionInfo:\n"
                                       "  mode: { ieee: false, fp32-output-denormals: false }\n"
                                       "  noSignedZerosFPMath: true\n"
                                       "  scratchRSrcReg: '$sgpr4_sgpr5_sgpr6_sgpr7'\n"),
                                  SIZE_MAX, &(Buffer){.arena = &arena});
    assert_false(function.mode.ieee || function.mode.f32_output_denormals);
    assert_true(function.mode.dx10_clamp && function.mode.f32_input_denormals);
    assert_true(function.no_signed_zeros && function.is_ssa);
    assert_false(function.is_allocated || function.tracks_liveness);
    assert_true(phys_equal(function.scratch_descriptor, PHYS_WORDS(WORD_SGPR0 + 4, 4)));
    arena_free(&arena);
}

static void attributes_can_make_the_mode_unknown(void **state)
{
    (void)state;
    static const struct {
        const char *attributes;
        bool dynamic_mode;
    } cases[] = {
        {"nounwind strictfp", true},
        {"\"denormal-fp-math-f32\"=\"ieee,dynamic\"", true},
        {"\"denormal-fp-math\"=\"preserve-sign\" \"note\"=\"strictfp\"", false},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {.arena = &arena};
        buffer_format(&text,
                      "--- |\n  define void @f() #0 {}\n  attributes #0 = { %s }\n---\nname: f\n",
                      cases[i].attributes);
        Function function = read_file(buffer_text(&text), SIZE_MAX, &(Buffer){.arena = &arena});
        assert_int_equal(function.dynamic_mode, cases[i].dynamic_mode);
    }
    arena_free(&arena);
}

/* The module comes in several pieces, and the function outgrows the first window. */
static void the_size_of_a_read_changes_nothing(void **state)
{
    (void)state;
    Arena arena = {0};
    Buffer text = {.arena = &arena};
    buffer_add_string(&text, "--- |\n");
    for (int i = 0; i < 3000; i++)
        buffer_format(&text, "  declare void @f%d()\n", i);
    buffer_add_string(&text, "...\n---\nname:            f7\nbody:             |\n  bb.0:\n");
    for (int i = 0; i < 200000; i++)
        buffer_format(&text, "    S_NOP %d\n", i);
    buffer_add_string(&text, "...\n");

    const size_t steps[] = {1, 7, 4096, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Buffer out = {.arena = &arena};
        read_file(buffer_text(&text), steps[i], &out);
        assert_true(text_equal(buffer_text(&out), buffer_text(&text)));
    }
    arena_free(&arena);
}

static void a_marker_is_found_wherever_it_lies(void **state)
{
    (void)state;
    Arena arena = {0};
    for (int padding = 0; padding < 300; padding++) {
        Buffer text = {.arena = &arena};
        buffer_format(&text, "name: a\n#%200s\n# -- ..\n#%*s\n---\nname: b\n#%200s\n", "", padding,
                      "", "");
        Function last = read_file(buffer_text(&text), SIZE_MAX, &(Buffer){.arena = &arena});
        assert_true(text_is(last.name, "b"));
        assert_int_equal(last.location.line, 6);
        arena_reset(&arena);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_named_wherever_the_text_puts_them),
        cmocka_unit_test(modifiers_and_selections_go_with_their_operand),
        cmocka_unit_test(successors_are_the_branch_targets_and_then_the_next_block),
        cmocka_unit_test(the_frame_sets_the_mode_and_the_properties),
        cmocka_unit_test(attributes_can_make_the_mode_unknown),
        cmocka_unit_test(the_size_of_a_read_changes_nothing),
        cmocka_unit_test(a_marker_is_found_wherever_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
