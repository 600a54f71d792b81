#include "support/unit.h"

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("no \"%s\" in:\n%s", part, text ? text : "");
}

Target gpu_named(const char *name)
{
    Target target;
    assert_true(target_find(text_of(name), &target));
    return target;
}

Bits evaluate_computation(const Computation *computation, unsigned result, const Bits inputs[])
{
    static Arena arena;
    static TermCache terms = {.arena = &arena};
    return term_evaluate_lane(meaning_of(&terms, computation), result, inputs);
}
