#include "compile/splice.h"

#include "base/buffer.h"

/* llc numbers the labels of long branches through the whole module. */
static void add_with_own_labels(Buffer *out, Text function)
{
    const Text label = TEXT(".Lpost_getpc");
    for (Text found; (found = text_from(function, label)).length;) {
        buffer_add(out, text_between(function.start, found.start + label.length));
        buffer_add_string(out, "_llc");
        function = text_between(found.start + label.length, text_end(found));
    }
    buffer_add(out, function);
}

/* The index of the next function from `index` on that passes the test, or their count. */
static uint32_t next_function(const Listing *listing, uint32_t index,
                              bool (*test)(const FinalFunction *))
{
    while (index < listing->functions.count && !test(&listing->functions.items[index]))
        index++;
    return index;
}

static bool has_metadata(const FinalFunction *function)
{
    return text_contains(function->text, TEXT("\t.amdhsa_kernel "));
}

/* A line may differ only in a kernel's metadata, or in the most registers that any callee uses. */
static bool add_trailer(Buffer *out, const Listing *own, const Listing *ours,
                        const char *const *objections)
{
    const uint32_t nobody = own->functions.count;
    uint32_t callee = next_function(own, 0, takes_part_in_calls), kernel = nobody, next = 0;
    bool in_kernels = false;
    Text rest = ours->trailer;
    for (Text own_rest = own->trailer; own_rest.length;) {
        Text own_line = text_split(&own_rest, '\n'), line = text_split(&rest, '\n');
        if (!text_starts_with(line, TEXT(" "))) {
            in_kernels = text_is(line, "amdhsa.kernels:");
            kernel = nobody;
        } else if (in_kernels && text_starts_with(line, TEXT("  - "))) {
            kernel = next_function(own, next, has_metadata);
            next = kernel + (kernel != nobody);
        }
        uint32_t owner = text_starts_with(line, TEXT("\t.set amdgpu.max_num_")) ? callee : kernel;
        if (owner == nobody && !text_equal(line, own_line))
            return false;
        buffer_add(out, owner != nobody && objections[owner] ? own_line : line);
        buffer_add_char(out, '\n');
    }
    return !rest.length;
}

Text splice(Arena *arena, const Listing *own, const Listing *ours, const char *const *objections)
{
    Buffer out = {.arena = arena};
    bool is_mixed = false, shares_labels = false;
    for (uint32_t i = 0; i < own->functions.count; i++) {
        Text function = (objections[i] ? own : ours)->functions.items[i].text;
        is_mixed |= objections[i] != NULL;
        shares_labels |=
            text_contains(function, TEXT(".Ltmp")) || text_contains(function, TEXT("\t.loc\t"));
        if (objections[i])
            add_with_own_labels(&out, function);
        else
            buffer_add(&out, function);
    }
    if (!is_mixed)
        buffer_add(&out, ours->trailer);
    else if (shares_labels || !add_trailer(&out, own, ours, objections))
        return (Text){0};
    return buffer_text(&out);
}
