#include "compile/user_sgprs.h"

/* The rest of the next line that starts so, which is then passed. Its start is NULL if there is
 * none. */
static Text next_count(Text *assembly, Text line_start)
{
    Text rest = text_from(*assembly, line_start);
    if (!text_strip_prefix(&rest, line_start))
        return (Text){0};
    Text count = text_before(rest, TEXT("\n"));
    *assembly = text_between(text_end(count), text_end(rest));
    return count;
}

static Text restore(Arena *arena, Text resumed, Text own, Text line_start)
{
    Buffer out = {.arena = arena};
    const char *done = resumed.start;
    for (Text count, own_count; (count = next_count(&resumed, line_start)).start &&
                                (own_count = next_count(&own, line_start)).start;) {
        buffer_add(&out, text_between(done, count.start));
        buffer_add(&out, own_count);
        done = text_end(count);
    }
    buffer_add(&out, text_between(done, text_end(resumed)));
    return buffer_text(&out);
}

Text restore_user_sgpr_counts(Arena *arena, Text resumed, Text own)
{
    resumed = restore(arena, resumed, own, TEXT("\n\t\t.amdhsa_user_sgpr_count "));
    return restore(arena, resumed, own, TEXT("\n; COMPUTE_PGM_RSRC2:USER_SGPR: "));
}
