#include "compile/choice.h"

#include "base/buffer.h"
#include "compile/evidence.h"
#include "compile/splice.h"

#include <inttypes.h>

static const char *compared(Arena *arena, const char *what, Figure figure, const FinalFunction *own,
                            const FinalFunction *ours)
{
    return arena_format(arena, "ours has %s (%" PRId64 " against %" PRId64 ")", what,
                        ours->figures[figure], own->figures[figure]);
}

static const char *regression(Arena *arena, const FinalFunction *own, const FinalFunction *ours)
{
    if (ours->figures[FIGURE_SCRATCH] > own->figures[FIGURE_SCRATCH])
        return compared(arena, "more scratch", FIGURE_SCRATCH, own, ours);
    if (ours->figures[FIGURE_OCCUPANCY] < own->figures[FIGURE_OCCUPANCY])
        return compared(arena, "lower occupancy", FIGURE_OCCUPANCY, own, ours);
    if (own->figures[FIGURE_OCCUPANCY] == UNKNOWN_FIGURE &&
        ours->figures[FIGURE_VGPRS] > own->most_vgprs)
        return compared(arena, "more VGPRs", FIGURE_VGPRS, own, ours);
    if (ours->figures[FIGURE_CYCLES] > own->figures[FIGURE_CYCLES])
        return compared(arena, "more cycles", FIGURE_CYCLES, own, ours);
    return NULL;
}

static const char *in_doubt(Arena *arena, const char *difference)
{
    return arena_format(arena, "on the way through MIR, %s", difference);
}

static const char *objection_to(Arena *arena, const Listings *listings, uint32_t index)
{
    const FinalFunction *own = &listings->own.functions.items[index];
    const FinalFunction *ours = &listings->ours.functions.items[index];
    const char *doubt = control_difference(arena, own, &listings->control.functions.items[index]);
    if (!doubt)
        doubt = promise_difference(arena, own, ours);
    return doubt ? in_doubt(arena, doubt) : regression(arena, own, ours);
}

/* A caller relies on which registers its callees leave alone, so they come from one compile. */
static void keep_calls_together(Arena *arena, const Listings *listings, Choice *choice)
{
    const FinalFunction *functions = listings->own.functions.items, *culprit = NULL;
    uint32_t count = listings->own.functions.count;
    bool has_calls = false, has_callees = false;
    for (uint32_t i = 0; i < count; i++) {
        has_calls |= functions[i].makes_calls;
        has_callees |= !functions[i].is_kernel;
        if (choice->objections[i] && takes_part_in_calls(&functions[i]))
            culprit = &functions[i];
    }
    for (uint32_t i = 0; has_calls && has_callees && culprit && i < count; i++)
        if (!choice->objections[i] && takes_part_in_calls(&functions[i]))
            choice->objections[i] =
                arena_format(arena, "so does '%.*s', and callers and callees go together",
                             TEXT_ARGS(culprit->name));
}

Choice choose_code(Arena *arena, const Listings *listings)
{
    const Listing *own = &listings->own;
    const char *doubt = module_difference(arena, own, &listings->control);
    if (!doubt)
        doubt = module_difference(arena, own, &listings->ours);
    if (doubt)
        return (Choice){.objection = in_doubt(arena, doubt)};

    Choice choice = {.objections = ARENA_ARRAY(arena, const char *, own->functions.count)};
    for (uint32_t i = 0; i < own->functions.count; i++)
        choice.objections[i] = objection_to(arena, listings, i);
    keep_calls_together(arena, listings, &choice);
    uint32_t first = 0;
    for (uint32_t i = 0; i < own->functions.count; i++)
        if (choice.objections[i] && !choice.objection_count++)
            first = i;
    if (choice.objection_count == own->functions.count)
        return choice;
    choice.assembly = splice(arena, own, &listings->ours, choice.objections);
    if (!choice.assembly.length)
        choice.objection = arena_format(
            arena,
            "its debug information or metadata ties the functions together, and for '%.*s' %s",
            TEXT_ARGS(own->functions.items[first].name), choice.objections[first]);
    return choice;
}
