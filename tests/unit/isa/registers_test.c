/* Physical registers, subregisters, classes, and the features that choose among them. */
#include "base/vector.h"
#include "isa/registers.h"
#include "support/unit.h"

static const RegClass *class_named(const char *name)
{
    const RegClass *class = class_find(text_of(name));
    assert_non_null(class);
    return class;
}

static PhysReg reg_named(const char *name)
{
    PhysReg reg;
    assert_true(phys_parse(text_of(name), &reg));
    return reg;
}

static Target gpu_with(const char *name, const char *features)
{
    Target target = gpu_named(name);
    target_apply_features(&target, text_of(features));
    return target;
}

static void registers_print_as_they_were_read(void **state)
{
    (void)state;
    static const char *const names[] = {
        "vgpr0",
        "vgpr255",
        "vgpr3_vgpr4",
        "vgpr7_hi16",
        "agpr10_agpr11_agpr12",
        "sgpr105",
        "sgpr4_sgpr5",
        "ttmp2_ttmp3",
        "exec",
        "exec_hi",
        "vcc_lo",
        "m0",
        "m0_lo16",
        "scc",
        "sgpr_null64",
        "flat_scr",
        "noreg",
        "src_shared_base",
        "private_rsrc_reg",
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Buffer printed = {.arena = &arena};
        phys_print(&printed, reg_named(names[i]));
        assert_string_equal(buffer_text(&printed).start, names[i]);
    }
    arena_free(&arena);
}

static void impossible_registers_are_refused(void **state)
{
    (void)state;
    static const char *const names[] = {
        "",
        "vgpr",
        "vgpr01",
        "sgpr106",
        "vgpr99999999999",
        "vgpr0_vgpr2",
        "sgpr1_sgpr2",
        "sgpr2_sgpr3_sgpr4",
        "vgpr0_sgpr1",
        "vgpr0_",
        "vgpr0_vgpr1_lo16",
        "vcc_lo16",
        "exe",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        PhysReg reg;
        if (phys_parse(text_of(names[i]), &reg))
            fail_msg("$%s is taken for a register", names[i]);
    }
}

static void registers_overlap_by_their_halves(void **state)
{
    (void)state;
    assert_true(phys_overlap(reg_named("vcc"), reg_named("vcc_hi")));
    assert_false(phys_overlap(reg_named("vcc_lo"), reg_named("vcc_hi")));
    assert_true(phys_covers(reg_named("vgpr3_vgpr4"), reg_named("vgpr4_hi16")));
    assert_false(phys_overlap(reg_named("vgpr4_lo16"), reg_named("vgpr4_hi16")));
    assert_false(phys_overlap(reg_named("vgpr0"), reg_named("agpr0")));
    assert_false(phys_overlap(reg_named("sgpr102"), reg_named("flat_scr")));
    assert_true(phys_is_constant(reg_named("src_private_base")));
    assert_false(phys_is_constant(reg_named("src_scc")));
}

/* The numbers are what llc 22 prints for %subreg.NAME as an operand of S_MOV_B32. */
static void subregisters_have_llcs_numbers(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        unsigned number;
    } cases[] = {
        {"hi16", 1},       {"lo16", 2},  {"sub0", 3},       {"sub0_sub1", 4}, {"sub1", 11},
        {"sub1_hi16", 12}, {"sub2", 21}, {"sub2_sub3", 24}, {"sub18", 180},   {"sub31_lo16", 283},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Subreg named, numbered;
        assert_true(subreg_parse(text_of(cases[i].name), &named));
        assert_int_equal(subreg_number(named), cases[i].number);
        assert_true(subreg_from_number(cases[i].number, &numbered));
        Buffer printed = {.arena = &arena};
        subreg_print(&printed, numbered);
        assert_string_equal(buffer_text(&printed).start, cases[i].name);
    }
    Subreg sub;
    assert_false(subreg_from_number(0, &sub));
    assert_false(subreg_parse(TEXT("sub32"), &sub));
    assert_false(subreg_parse(TEXT("sub0_sub2"), &sub));
    arena_free(&arena);
}

/* The searches in classes.c rely on this order. */
static void no_class_follows_one_that_contains_it(void **state)
{
    (void)state;
    for (unsigned later = 0; class_at(later); later++) {
        assert_ptr_equal(class_find(class_at(later)->name), class_at(later));
        for (unsigned earlier = 0; earlier < later; earlier++) {
            assert_true(class_at(earlier)->halves <= class_at(later)->halves);
            assert_false(class_contains(class_at(earlier), class_at(later)));
        }
    }
}

static void parts_have_classes(void **state)
{
    (void)state;
    const Subreg middle = {2, 4}, upper = {4, 4};
    assert_ptr_equal(class_of_part(class_named("vreg_64"), SUB1), class_named("vgpr_32"));
    assert_ptr_equal(class_of_part(class_named("vgpr_32"), HI16), class_named("vgpr_16"));
    assert_ptr_equal(class_of_part(class_named("av_64"), SUB0), class_named("av_32"));
    assert_ptr_equal(class_of_part(class_named("sreg_64"), SUB0), class_named("sreg_32_xm0"));
    assert_ptr_equal(class_of_part(class_named("vreg_128_align2"), upper),
                     class_named("vreg_64_align2"));
    assert_ptr_equal(class_of_part(class_named("vreg_128_align2"), middle), class_named("vreg_64"));
    assert_ptr_equal(class_of_part(class_named("sgpr_128"), upper), class_named("sgpr_64"));
    assert_null(class_of_part(class_named("sgpr_128"), middle));
    assert_null(class_of_part(class_named("vreg_64"), upper));
}

static void classes_have_common_ones(void **state)
{
    (void)state;
    assert_ptr_equal(class_common(class_named("av_32"), class_named("vgpr_32")),
                     class_named("vgpr_32"));
    assert_ptr_equal(class_common(class_named("sreg_32_xm0"), class_named("sreg_32_xexec")),
                     class_named("sreg_32_xm0_xexec"));
    assert_ptr_equal(class_common(class_named("av_64_align2"), class_named("vreg_64")),
                     class_named("vreg_64_align2"));
    assert_null(class_common(class_named("sreg_32"), class_named("vgpr_32")));
    assert_null(class_common(class_named("vreg_64"), class_named("vgpr_32")));
}

static void new_registers_suit_the_gpu(void **state)
{
    (void)state;
    Target gfx900 = gpu_with("gfx900", ""), gfx90a = gpu_with("gfx90a", "");
    Target gfx1030 = gpu_with("gfx1030", "");
    assert_ptr_equal(class_for(&gfx900, BANK_VGPR, 4), class_named("vreg_64"));
    assert_ptr_equal(class_for(&gfx90a, BANK_VGPR, 4), class_named("vreg_64_align2"));
    assert_ptr_equal(class_for(&gfx900, BANK_SGPR, 2), class_named("sreg_32"));
    assert_ptr_equal(class_for_mask(&gfx900), class_named("sreg_64_xexec"));
    assert_ptr_equal(class_for_mask(&gfx1030), class_named("sreg_32_xm0_xexec"));
}

static unsigned wave_size(const char *name, const char *features)
{
    Target target = gpu_with(name, features);
    return target_wave_size(&target);
}

static void features_apply_as_in_llc(void **state)
{
    (void)state;
    assert_int_equal(wave_size("gfx1030", "+wavefrontsize64"), 64);
    assert_int_equal(wave_size("gfx1030", "-wavefrontsize32"), 32);
    assert_int_equal(wave_size("gfx1030", "+wavefrontsize64,+wavefrontsize32"), 64);
    assert_int_equal(wave_size("gfx900", "+xnack,,+wavefrontsize32"), 32);
    Target target = gpu_with("gfx1100", "+real-true16,-real-true16");
    assert_false(target_has(&target, FEATURE_TRUE16));
    target = gpu_with("gfx900", "-sdwa,+enable-flat-scratch");
    assert_false(target_has(&target, FEATURE_SDWA));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_print_as_they_were_read),
        cmocka_unit_test(impossible_registers_are_refused),
        cmocka_unit_test(registers_overlap_by_their_halves),
        cmocka_unit_test(subregisters_have_llcs_numbers),
        cmocka_unit_test(no_class_follows_one_that_contains_it),
        cmocka_unit_test(parts_have_classes),
        cmocka_unit_test(classes_have_common_ones),
        cmocka_unit_test(new_registers_suit_the_gpu),
        cmocka_unit_test(features_apply_as_in_llc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
