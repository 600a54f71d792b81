#include "mir/triple.h"

#include "mir/scanner.h"

static Text architecture_of(Text triple)
{
    return text_split(&triple, '-');
}

bool triple_is_amdgpu(Text triple)
{
    Text architecture = architecture_of(triple);
    if (!text_strip_prefix(&architecture, TEXT("amdgpu")))
        return text_is(architecture, "amdgcn");
    return !architecture.length || is_digit(*architecture.start);
}

/* "9.42" is gfx942. "9.4" and "9" are families, whose GPU is the generic one, or before gfx9 the
 * plainest. */
Text triple_gpu(Arena *arena, Text triple)
{
    Text minor = architecture_of(triple);
    if (!text_strip_prefix(&minor, TEXT("amdgpu")) || !minor.length)
        return TEXT("");
    Text major = text_split(&minor, '.');
    Buffer name = {.arena = arena};
    buffer_format(&name, "gfx%.*s", TEXT_ARGS(major));
    if (minor.length > 1)
        buffer_add(&name, minor);
    else if (minor.length)
        buffer_format(&name, "-%.*s-generic", TEXT_ARGS(minor));
    else
        buffer_add_string(&name, major.length == 1 && *major.start < '9' ? "01" : "-generic");
    return buffer_text(&name);
}
