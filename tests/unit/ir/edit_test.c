/* Each edit must leave the use lists and the flags true. */
#include "ir/edit.h"
#include "support/sample.h"

static const char body[] = "bb.0:\n"
                           "%0:vreg_128 = IMPLICIT_DEF\n"
                           "%1:vreg_64 = COPY killed %0.sub2_sub3\n"
                           "DBG_VALUE %1, $noreg\n"
                           "%2:vgpr_32 = V_XOR_B32_e64 %1.sub0, killed %1.sub1, implicit $exec\n"
                           "S_ENDPGM 0, implicit %2\n";

static void debug_uses_are_not_counted(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", body);
    assert_int_equal(sample_reg(&sample, 1)->use_count, 2);
    assert_ptr_equal(reg_sole_user(sample_reg(&sample, 1)), sample_inst(&sample, 3));
    assert_ptr_equal(reg_rarities(sample_reg(&sample, 1)).debug_uses->user,
                     sample_inst(&sample, 2));
    sample_free(&sample);
}

static void replacing_uses_composes_parts_and_clears_kills(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", body);
    ir_replace_uses(sample.function, sample_reg(&sample, 1),
                    value_of(sample_inst(&sample, 1)->src[0]));
    assert_string_equal(sample_inst_text(&sample, 1), "%1:vreg_64 = COPY %0.sub2_sub3");
    assert_string_equal(sample_inst_text(&sample, 2), "DBG_VALUE %0.sub2_sub3, $noreg");
    assert_string_equal(sample_inst_text(&sample, 3),
                        "%2:vgpr_32 = V_XOR_B32_e64 %0.sub2, %0.sub3, implicit $exec");
    assert_int_equal(sample_reg(&sample, 0)->use_count, 3);
    assert_null(sample_reg(&sample, 1)->uses);
    sample_free(&sample);
}

static void a_def_is_found_again_once_its_twin_is_erased(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", body);
    Inst *old = sample_inst(&sample, 3), draft = {0};
    Operand operands[3];
    ir_copy_draft(&draft, old, operands);
    Inst *twin = ir_insert_before(sample.function, old->block, old, &draft);
    assert_null(sample_reg(&sample, 2)->def);
    ir_erase(old);
    assert_ptr_equal(sample_reg(&sample, 2)->def, twin);
    assert_int_equal(sample_reg(&sample, 1)->use_count, 2);
    sample_free(&sample);
}

static void erasing_a_dropped_debug_use_is_safe(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900", body);
    ir_drop_debug_uses(sample_reg(&sample, 1));
    assert_string_equal(sample_inst_text(&sample, 2), "DBG_VALUE $noreg, $noreg");
    ir_erase(sample_inst(&sample, 2));
    assert_int_equal(op_of(sample_inst(&sample, 2)), V_XOR_B32);
    assert_int_equal(sample_reg(&sample, 1)->use_count, 2);
    sample_free(&sample);
}

static void a_move_between_blocks_keeps_lengths_and_kills_true(void **state)
{
    (void)state;
    Sample sample;
    sample_parse(&sample, "gfx900",
                 "bb.0:\n"
                 "%0:vgpr_32 = IMPLICIT_DEF\n"
                 "S_NOP 0, implicit %0\n"
                 "bb.1:\n"
                 "%1:vgpr_32 = COPY killed %0\n"
                 "DBG_VALUE %1, $noreg\n"
                 "S_ENDPGM 0, implicit killed %1\n");
    Block *const *blocks = sample.function->blocks.items;
    ir_move_before(sample_inst(&sample, 2), sample_inst(&sample, 1)->block,
                   sample_inst(&sample, 1));
    assert_ptr_equal(sample_inst(&sample, 1)->block, blocks[0]);
    assert_string_equal(sample_inst_text(&sample, 1), "%1:vgpr_32 = COPY %0");
    assert_string_equal(sample_inst_text(&sample, 4), "S_ENDPGM 0, implicit %1");
    assert_int_equal(blocks[0]->length, 3);
    assert_int_equal(blocks[1]->length, 1);
    sample_free(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(debug_uses_are_not_counted),
        cmocka_unit_test(replacing_uses_composes_parts_and_clears_kills),
        cmocka_unit_test(a_def_is_found_again_once_its_twin_is_erased),
        cmocka_unit_test(erasing_a_dropped_debug_use_is_safe),
        cmocka_unit_test(a_move_between_blocks_keeps_lengths_and_kills_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
