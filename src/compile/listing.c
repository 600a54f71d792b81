#include "compile/listing.h"

#include "compile/cycles.h"
#include "isa/occupancy.h"
#include "isa/rates.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

Text listing_instruction(Text line)
{
    if (line.length < 2 || line.start[0] != '\t' || !islower((unsigned char)line.start[1]))
        return (Text){0};
    Text code = text_before(text_between(line.start + 1, text_end(line)), TEXT(";"));
    while (text_strip_suffix(&code, TEXT(" "))) {
    }
    return code;
}

bool listing_starts_block(Text line)
{
    return text_starts_with(line, TEXT(".LBB")) || text_starts_with(line, TEXT("; %bb."));
}

TargetId listing_target_id(Text assembly)
{
    Text line = text_before(text_from(assembly, TEXT("\t.amdgcn_target \"")), TEXT("\n"));
    text_split(&line, '"');
    Text id = text_split(&line, '"'), name = text_split(&id, ':');
    Text gpu = text_from(name, TEXT("-gfx"));
    TargetId found = {.triple = text_before(name, TEXT("-gfx")), .features = id};
    text_strip_suffix(&found.triple, TEXT("-"));
    text_split(&gpu, '-');
    found.gpu = gpu;
    return found;
}

/* ---- Figures ---- */

static void count_instructions(FinalFunction *function, Rates *rates)
{
    unsigned long depth = 0;
    for (Text rest = function->text; rest.length;) {
        Text line = text_split(&rest, '\n'), code = listing_instruction(line);
        if (listing_starts_block(line))
            depth = 0;
        if (!code.length && (text_contains(line, TEXT("in Loop: Header=")) ||
                             text_contains(line, TEXT("Loop Header: Depth="))))
            depth = strtoul(text_from(line, TEXT("Depth=")).start + strlen("Depth="), NULL, 10);
        if (!code.length)
            continue;
        function->figures[FIGURE_INSTRUCTIONS]++;
        function->figures[FIGURE_CYCLES] += issue_cycles(rates, code) * loop_weight(depth);
        function->makes_calls |=
            text_starts_with(code, TEXT("s_swap")) || text_starts_with(code, TEXT("s_call")) ||
            (text_starts_with(code, TEXT("s_setpc")) && !text_contains(code, TEXT("s[30:31]")));
    }
}

/* The number after `key`. Where a callee is unknown, llc writes a formula in its place. */
static int64_t figure_after(Text text, Text key)
{
    Text found = text_from(text, key);
    if (!found.length)
        return UNKNOWN_FIGURE;
    char *end;
    int64_t number = strtoll(found.start + key.length, &end, 10);
    return end != found.start + key.length ? number : UNKNOWN_FIGURE;
}

/* Failing a figure that takes in the callees, the function's own share of it. */
static void read_figures(FinalFunction *function)
{
    static const struct {
        Figure figure;
        Text key;
    } sources[] = {
        {FIGURE_BYTES, STATIC_TEXT("; codeLenInByte = ")},
        {FIGURE_VGPRS, STATIC_TEXT("; TotalNumVgprs: ")},
        {FIGURE_VGPRS, STATIC_TEXT("; NumVgprs: ")},
        {FIGURE_VGPRS, STATIC_TEXT(".num_vgpr, max(")},
        {FIGURE_SGPRS, STATIC_TEXT("NumSgprs: ")},
        {FIGURE_SGPRS, STATIC_TEXT(".numbered_sgpr, max(")},
        {FIGURE_SCRATCH, STATIC_TEXT("; ScratchSize: ")},
        {FIGURE_SCRATCH, STATIC_TEXT(".private_seg_size, ")},
        {FIGURE_OCCUPANCY, STATIC_TEXT("; Occupancy: ")},
    };
    Text notes = text_from(function->text, TEXT("-- End function"));
    for (Figure figure = FIGURE_BYTES; figure < FIGURE_COUNT; figure++)
        function->figures[figure] = UNKNOWN_FIGURE;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (function->figures[sources[i].figure] == UNKNOWN_FIGURE)
            function->figures[sources[i].figure] = figure_after(notes, sources[i].key);
    function->is_kernel = text_contains(notes, TEXT("\n; Kernel info:"));
}

/* A function that is no kernel does not say how wide its waves are. From gfx90a, AGPRs follow the
 * VGPRs in one file. */
static void find_vgpr_limit(FinalFunction *function, Target target)
{
    int64_t *vgprs = &function->figures[FIGURE_VGPRS];
    int64_t agprs = figure_after(function->text, TEXT(".num_agpr, max("));
    if (agprs > 0 && target_has(&target, FEATURE_GFX90A) &&
        figure_after(function->text, TEXT("; TotalNumVgprs: ")) == UNKNOWN_FIGURE)
        *vgprs = roundup(*vgprs, 4) + agprs;
    unsigned used = (unsigned)MAX(*vgprs, 0), most = vgprs_at_same_occupancy(&target, used, 0);
    if (!text_contains(function->text, TEXT("wavefront_size32 1")))
        target_apply_features(&target, TEXT("+wavefrontsize64"));
    function->most_vgprs = MAX(used, MIN(most, vgprs_at_same_occupancy(&target, used, 0)));
}

/* ---- Functions ---- */

/* A function ends with the comments that llc puts in a section of their own. */
static const char *end_of_function(Text from_name)
{
    Text rest = text_from(from_name, TEXT("\t.section\t.AMDGPU.csdata"));
    do
        text_split(&rest, '\n');
    while (text_starts_with(rest, TEXT(";")));
    return rest.start;
}

Listing listing_read(Arena *arena, Text assembly, const char *gpu)
{
    const Text opening = TEXT("; -- Begin function ");
    Rates rates = {arena};
    if (!target_find(listing_target_id(assembly).gpu, &rates.target) &&
        !target_find(text_of(gpu ? gpu : ""), &rates.target))
        rates.target = target_generic();
    Listing listing = {.trailer = assembly};
    for (Text found; (found = text_from(listing.trailer, opening)).length;) {
        Text from_name = text_between(found.start + opening.length, text_end(found));
        FinalFunction function = {
            .name = text_before(from_name, TEXT("\n")),
            .text = text_between(listing.trailer.start, end_of_function(from_name))};
        count_instructions(&function, &rates);
        read_figures(&function);
        find_vgpr_limit(&function, rates.target);
        VECTOR_PUSH(arena, listing.functions, function);
        listing.trailer = text_between(text_end(function.text), text_end(assembly));
    }
    return listing;
}
