#include "base/diagnostics.h"

#include <stdio.h>

enum { LONGEST_MESSAGE = 1024 };

uint32_t location_column(Location location)
{
    const char *start = location.at;
    while (start[-1] != '\n')
        start--;
    return (uint32_t)(location.at - start) + 1;
}

Text location_line(Location location)
{
    const char *end = location.at;
    while (*end != '\n')
        end++;
    Text line = text_between(location.at + 1 - location_column(location), end);
    text_strip_suffix(&line, TEXT("\r"));
    return line;
}

Location location_keep(Arena *arena, Location location)
{
    if (!location.at)
        return location;
    Text line = location_line(location);
    Text copy = text_copy(arena, (Text){line.start - 1, line.length + 2});
    ((char *)copy.start)[copy.length - 1] = '\n';
    return (Location){copy.start + 1 + (location.at - line.start), location.line};
}

void vdiagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
               va_list arguments)
{
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    Diagnostic diagnostic = {.severity = severity, .file = diagnostics->file, .message = message};
    if (location.at) {
        diagnostic.line = location.line;
        diagnostic.column = location_column(location);
        diagnostic.source_line = location_line(location);
    }
    diagnostics->errors += severity == SEVERITY_ERROR;
    if (diagnostics->receive)
        diagnostics->receive(diagnostics->receiver, &diagnostic);
}

void diagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
              ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdiagnose(diagnostics, severity, location, format, arguments);
    va_end(arguments);
}
