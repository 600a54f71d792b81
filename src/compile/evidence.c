#include "compile/evidence.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

/* ---- Lists of facts ---- */

typedef VECTOR(Text) Facts;

static int compare_texts(const void *left, const void *right)
{
    const Text *a = left, *b = right;
    int order = memcmp(a->start, b->start, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static Facts as_set(Facts facts)
{
    if (facts.count)
        qsort(facts.items, facts.count, sizeof *facts.items, compare_texts);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts.count; i++)
        if (!kept || !text_equal(facts.items[i], facts.items[kept - 1]))
            facts.items[kept++] = facts.items[i];
    facts.count = kept;
    return facts;
}

static uint32_t count_alike(Facts a, Facts b)
{
    uint32_t i = 0;
    while (i < a.count && i < b.count && text_equal(a.items[i], b.items[i]))
        i++;
    return i;
}

static bool are_alike(Facts a, Facts b)
{
    return a.count == b.count && count_alike(a, b) == a.count;
}

static const char *list_difference(Arena *arena, Facts own, Facts other)
{
    uint32_t i = count_alike(own, other);
    Text before = i < own.count ? own.items[i] : TEXT("");
    Text after = i < other.count ? other.items[i] : TEXT("");
    return are_alike(own, other)
               ? NULL
               : arena_format(arena, "'%.*s' became '%.*s'", TEXT_ARGS(before), TEXT_ARGS(after));
}

static const char *set_difference(Arena *arena, Facts own, Facts other)
{
    own = as_set(own);
    other = as_set(other);
    if (are_alike(own, other))
        return NULL;
    uint32_t i = count_alike(own, other);
    bool is_lost =
        i == other.count || (i < own.count && compare_texts(&own.items[i], &other.items[i]) < 0);
    return arena_format(arena, "'%.*s' %s", TEXT_ARGS((is_lost ? own : other).items[i]),
                        is_lost ? "went missing" : "appeared");
}

static bool has_any(Text text, const char *const *parts)
{
    while (*parts && !text_contains(text, text_of(*parts)))
        parts++;
    return *parts;
}

static bool starts_with_any(Text text, const char *const *prefixes)
{
    while (*prefixes && !text_starts_with(text, text_of(*prefixes)))
        prefixes++;
    return *prefixes;
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* ---- Descriptors and metadata ---- */

/* The fields that follow from the registers and the stack that the code uses. */
static bool may_change(Text field)
{
    return has_any(field, LIST("gpr_count:", "_spill_count:", "_next_free_", "_accum_offset",
                               "_reserve_vcc", "_reserve_flat", "private_segment_fixed_size",
                               "_enable_private_segment", "_wavefront_offset", "_inst_pref_size",
                               "SCRATCH_EN", "_PGM_RSRC1"));
}

/* The lines that start so, less their indentation and the values that may change. */
static Facts fields_of(Arena *arena, Text text, const char *const *prefixes)
{
    Facts fields = {0};
    while (text.length) {
        Text line = text_split(&text, '\n');
        while (line.length && isblank((unsigned char)*line.start))
            line = text_between(line.start + 1, text_end(line));
        if (starts_with_any(line, prefixes) && !may_change(line))
            VECTOR_PUSH(arena, fields, line);
    }
    return fields;
}

static Facts descriptor_of(Arena *arena, const FinalFunction *function)
{
    return fields_of(arena, function->text,
                     LIST(".amdhsa_", "; COMPUTE_PGM_RSRC2", "; FloatMode", "; IeeeMode",
                          "; LDSByteSize", "; Kernel info"));
}

static Facts outline_of(Arena *arena, const Listing *listing)
{
    Text metadata = text_from(listing->trailer, TEXT("_metadata\n---\n"));
    Facts facts = fields_of(arena, text_before(metadata, TEXT("\n...\n")), LIST(""));
    for (uint32_t i = 0; i < listing->functions.count; i++)
        VECTOR_PUSH(arena, facts, listing->functions.items[i].name);
    return facts;
}

const char *module_difference(Arena *arena, const Listing *own, const Listing *other)
{
    return list_difference(arena, outline_of(arena, own), outline_of(arena, other));
}

/* ---- Fences ---- */

static bool controls_cache(Text code)
{
    return starts_with_any(code, LIST("buffer_wb", "buffer_inv", "buffer_gl0_inv", "buffer_gl1_inv",
                                      "global_wb", "global_inv", "s_dcache_"));
}

static bool writes_memory(Text code)
{
    return has_any(text_before(code, TEXT(" ")), LIST("_store", "_atomic"));
}

static bool is_spill(Text line)
{
    return has_any(line, LIST("Folded Spill", "Folded Reload"));
}

/* The cache controls of a function, and their places among its writes, which cannot pass them. */
typedef struct Fences {
    Facts controls;
    Facts in_order; /* with "write" for each write */
    Facts by_block; /* the same, as one text for each block that has a control */
} Fences;

static Fences fences_of(Arena *arena, const FinalFunction *function)
{
    Fences fences = {0};
    Buffer block = {.arena = arena};
    uint32_t earlier_controls = 0;
    for (Text rest = function->text; rest.length;) {
        Text line = text_split(&rest, '\n'), code = listing_instruction(line);
        if (listing_starts_block(line) || !rest.length) {
            if (fences.controls.count > earlier_controls)
                VECTOR_PUSH(arena, fences.by_block, text_copy(arena, buffer_text(&block)));
            earlier_controls = fences.controls.count;
            block.length = 0;
        }
        if (controls_cache(code))
            VECTOR_PUSH(arena, fences.controls, code);
        else if (writes_memory(code) && !is_spill(line))
            code = TEXT("write");
        else
            continue;
        VECTOR_PUSH(arena, fences.in_order, code);
        buffer_add(&block, code);
    }
    return fences;
}

/* Moving blocks upsets the one order, and merging them the other. */
static const char *fence_difference(Arena *arena, Fences own, Fences other)
{
    const char *difference = set_difference(arena, own.controls, other.controls);
    if (difference || are_alike(own.in_order, other.in_order) ||
        are_alike(as_set(own.by_block), as_set(other.by_block)))
        return difference;
    return "a cache control moved";
}

const char *promise_difference(Arena *arena, const FinalFunction *own, const FinalFunction *other)
{
    const char *difference =
        list_difference(arena, descriptor_of(arena, own), descriptor_of(arena, other));
    return difference ? difference
                      : fence_difference(arena, fences_of(arena, own), fences_of(arena, other));
}

/* ---- Code that should be the same ---- */

/* Their operands, and how many of them there are, follow from the order and the registers. */
static bool is_bookkeeping(Text line, Text code)
{
    return is_spill(line) ||
           starts_with_any(code, LIST("s_wait", "s_nop", "s_delay_alu", "s_clause", "s_branch",
                                      "s_cbranch", "s_inst_prefetch", "s_set_inst_prefetch",
                                      "v_readlane", "v_writelane"));
}

static bool names_register(Text word)
{
    const char *at = word.start + strspn(word.start, "-|");
    return (strchr("sva", *at) && (at[1] == '[' || isdigit((unsigned char)at[1]))) ||
           has_any(word, LIST("vcc", "exec", "null", "(v", "(s"));
}

/* Every constant, offset, symbol and modifier, and each kind of memory access. Laying out branches
 * makes and removes the constants 0 and -1. */
static Facts vocabulary_of(Arena *arena, const FinalFunction *function)
{
    Facts words = {0};
    for (Text rest = function->text; rest.length;) {
        Text line = text_split(&rest, '\n'), code = listing_instruction(line);
        if (!code.length || is_bookkeeping(line, code))
            continue;
        Text mnemonic = text_split(&code, ' ');
        if (has_any(mnemonic, LIST("ds_", "_load", "_store", "_atomic", "s_barrier", "s_sendmsg")))
            VECTOR_PUSH(arena, words, mnemonic);
        while (code.length) {
            Text word = text_split(&code, ' ');
            text_strip_suffix(&word, TEXT(","));
            if (word.length && !names_register(word) && !text_is(word, "0") &&
                !text_is(word, "-1") && !starts_with_any(word, LIST("::", "v_dual_", "(.L")))
                VECTOR_PUSH(arena, words, word);
        }
    }
    return words;
}

const char *control_difference(Arena *arena, const FinalFunction *own, const FinalFunction *control)
{
    if (text_equal(own->text, control->text))
        return NULL;
    const char *difference = promise_difference(arena, own, control);
    if (!difference && own->figures[FIGURE_SCRATCH] != control->figures[FIGURE_SCRATCH])
        difference = "the frame changed its size";
    return difference
               ? difference
               : set_difference(arena, vocabulary_of(arena, own), vocabulary_of(arena, control));
}
