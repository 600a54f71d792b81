/* The steps are the last counts of VGPRs before llc 22 reports one wave fewer. */
#include "base/vector.h"
#include "isa/occupancy.h"
#include "support/unit.h"

static void steps_are_llcs(void **state)
{
    static const struct {
        const char *gpu, *features;
        unsigned steps[14];
    } cases[] = {
        {"gfx900", "", {24, 28, 32, 36, 40, 48, 64, 84, 128, 256}},
        {"gfx90a", "", {64, 72, 80, 96, 128, 168, 256}},
        {"gfx1010", "", {48, 56, 64, 72, 80, 88, 96, 112, 128, 144, 168, 200, 256}},
        {"gfx1030", "", {64, 80, 96, 112, 128, 144, 160, 192, 256}},
        {"gfx1100", "", {96, 120, 144, 168, 192, 216, 240, 256}},
        {"gfx1100", "+wavefrontsize64", {48, 60, 72, 84, 96, 108, 120, 144, 192, 252, 256}},
        {"gfx1102", "", {64, 80, 96, 112, 128, 144, 160, 192, 256}},
        {"gfx1201", "", {96, 120, 144, 168, 192, 216, 240, 256}},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Target target;
        assert_true(target_find(text_of(cases[i].gpu), &target));
        target_apply_features(&target, text_of(cases[i].features));
        const unsigned *step = cases[i].steps;
        for (unsigned vgprs = 0; vgprs <= 256; vgprs++) {
            step += vgprs > *step;
            assert_int_equal(vgprs_at_same_occupancy(&target, vgprs, 0), *step);
        }
    }
}

static void a_lower_limit_on_waves_frees_registers(void **state)
{
    Target target;
    (void)state;
    assert_true(target_find(TEXT("gfx900"), &target));
    assert_int_equal(vgprs_at_same_occupancy(&target, 10, 4), 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_llcs),
        cmocka_unit_test(a_lower_limit_on_waves_frees_registers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
