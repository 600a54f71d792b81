#include "base/diagnostics.h"

#include <stdio.h>

enum { LONGEST_MESSAGE = 1024 };

Text location_line(Location location)
{
    const char *start = location.at, *end = location.at;
    while (start[-1] != '\n')
        start--;
    while (*end != '\n')
        end++;
    Text line = text_between(start, end);
    text_strip_suffix(&line, TEXT("\r"));
    return line;
}

uint32_t location_column(Location location)
{
    return (uint32_t)(location.at - location_line(location).start) + 1;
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
