/* The named operands of memory instructions, and the flags of their memory operands. */
#include "ir/memory.h"
#include "support/sample.h"

#include <stdio.h>

static const Inst *parse_one(Sample *sample, const char *line)
{
    Arena arena = {0};
    Buffer body = {.arena = &arena};
    buffer_format(&body, "bb.0:\n%s\n", line);
    sample_parse(sample, "gfx1100", buffer_text(&body).start);
    arena_free(&arena);
    return sample_inst(sample, 0);
}

/* A letter for each source's MemoryField. */
static void assert_fields(const char *line, const char *expected)
{
    static const char letters[MEMORY_FIELD_COUNT + 1] = "dDvsrSoOfcwgp";
    Sample sample;
    const Inst *inst = parse_one(&sample, line);
    assert_true(has_memory_layout(inst));
    char found[MEMORY_FIELD_COUNT + 1] = {0};
    for (MemoryField field = 0; field < MEMORY_FIELD_COUNT; field++)
        if (memory_source(inst, field))
            found[memory_source(inst, field) - inst->src] = letters[field];
    assert_string_equal(found, expected);
    sample_free(&sample);
}

static void each_format_has_its_order(void **state)
{
    (void)state;
    assert_fields("$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr1, 4, 0", "svoc");
    assert_fields("GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr0_sgpr1, 4, 0", "vdsoc");
    assert_fields("$vgpr0 = FLAT_ATOMIC_ADD_RTN $vgpr2_vgpr3, $vgpr1, 0, 1", "vdoc");
    assert_fields("SCRATCH_STORE_DWORD_SVS $vgpr0, $vgpr1, $sgpr0, 4, 0", "dvsoc");
    assert_fields("$vgpr0 = SCRATCH_LOAD_SHORT_D16_HI_ST 4, 0, $vgpr0", "ocp");
    assert_fields("BUFFER_STORE_BYTE_OFFEN $vgpr0, $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, 0, 0",
                  "dvrSocw");
    assert_fields("BUFFER_ATOMIC_ADD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, 0", "drSoc");
    assert_fields("DS_WRITE2ST64_B32_gfx9 $vgpr0, $vgpr1, $vgpr2, 0, 1, 0", "vdDoOg");
    assert_fields("$sgpr4 = S_LOAD_DWORD_SGPR_IMM $sgpr0_sgpr1, $sgpr2, 4, 0", "sSoc");
    assert_fields("SI_SPILL_V32_SAVE $vgpr0, $sgpr0, $sgpr32, 0", "dsSo");
}

static void a_source_that_is_left_out_is_not_named(void **state)
{
    (void)state;
    Sample sample;
    const Inst *store = parse_one(&sample, "GLOBAL_STORE_DWORD $vgpr0_vgpr1");
    assert_non_null(memory_source(store, MEMORY_VADDR));
    assert_null(memory_source(store, MEMORY_DATA));
    assert_false(has_memory_layout(store));
    sample_free(&sample);
}

static void assert_narrow(const char *line, unsigned bits, bool is_signed)
{
    Sample sample;
    NarrowLoad load = narrow_load_of(parse_one(&sample, line));
    assert_int_equal(load.bits, bits);
    assert_int_equal(load.is_signed, is_signed);
    sample_free(&sample);
}

static void only_a_load_that_fills_its_result_extends(void **state)
{
    (void)state;
    assert_narrow("$vgpr0 = GLOBAL_LOAD_UBYTE $vgpr0_vgpr1, 0, 0", 8, false);
    assert_narrow("$vgpr0 = DS_READ_I16_gfx9 $vgpr0, 0, 0", 16, true);
    assert_narrow("$sgpr0 = S_LOAD_U16_IMM $sgpr0_sgpr1, 0, 0", 16, false);
    assert_narrow("$vgpr0_hi16 = DS_READ_I8_t16 $vgpr0, 0, 0", 8, true);
    assert_narrow("$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0", 0, false);
    assert_narrow("$vgpr0 = DS_READ_U8_D16 $vgpr1, 0, 0, $vgpr0", 0, false);
    assert_narrow("$vgpr0_vgpr1 = DS_READ_B64_TR_B8 $vgpr0, 0, 0", 0, false);
    assert_narrow("$vgpr0 = V_MOV_B32_e32 0, implicit $exec", 0, false);
}

static void assert_memory(const char *operands, unsigned flags, const char *pointer)
{
    Sample sample;
    char line[256];
    snprintf(line, sizeof line, "$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0 :: %s", operands);
    const Annotations *annotations = parse_one(&sample, line)->annotations;
    assert_int_equal(annotations->memory_flags, flags | MEMORY_DESCRIBED);
    assert_true(text_is(annotations->pointer, pointer));
    assert_true(text_is(annotations->memory, operands));
    sample_free(&sample);
}

static void flags_are_words_before_the_pointer(void **state)
{
    (void)state;
    const unsigned constant = MEMORY_DEREFERENCEABLE | MEMORY_INVARIANT;
    assert_memory("(dereferenceable invariant load (s64) from got)", constant | MEMORY_GOT, "got");
    assert_memory("(load (s32) from %ir.volatile.p + 4, addrspace 3)", 0, "%ir.volatile.p");
    assert_memory("(load (s32) from %ir.\"invariant load\")", 0, "%ir.\"invariant load\"");
    assert_memory("(load (<2 x s16>) from `ptr poison`, align 2)", 0, "`ptr poison`");
    assert_memory("(load syncscope(\"agent\") acquire (s32))", MEMORY_ORDERED, "");
    assert_memory("(\"amdgpu-noclobber\" volatile load 4)", MEMORY_ORDERED, "");
    assert_memory("(invariant load (s16) from @a), (volatile load (s16))", MEMORY_ORDERED, "@a");
    assert_memory("(invariant load (s16)), (invariant load (s16))", MEMORY_INVARIANT, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_has_its_order),
        cmocka_unit_test(a_source_that_is_left_out_is_not_named),
        cmocka_unit_test(only_a_load_that_fills_its_result_extends),
        cmocka_unit_test(flags_are_words_before_the_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
