/* Messages for the user, tied to a place in the input and handed to a callback. */
#ifndef GCNOPT_BASE_DIAGNOSTICS_H
#define GCNOPT_BASE_DIAGNOSTICS_H

#include "base/buffer.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_REMARK } Severity;

/* A byte of the input. The reader keeps a newline before the first line and after the last, so the
 * line round `at` can always be found. A zeroed location is nowhere. */
typedef struct Location {
    const char *at;
    uint32_t line;
} Location;

/* Valid only during the callback. */
typedef struct Diagnostic {
    Severity severity;
    const char *file;
    uint32_t line, column; /* from 1; 0 if the message has no place */
    Text source_line;
    const char *message;
} Diagnostic;

typedef struct Diagnostics {
    const char *file;
    void (*receive)(void *receiver, const Diagnostic *diagnostic);
    void *receiver;
    unsigned errors;
} Diagnostics;

/* The whole line that holds the location, without its line ending. */
Text location_line(Location location);
uint32_t location_column(Location location);

/* The same place in a copy of its line, which lasts as long as the arena. */
Location location_keep(Arena *arena, Location location);

void diagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
              ...) PRINTF_LIKE(4, 5);
void vdiagnose(Diagnostics *diagnostics, Severity severity, Location location, const char *format,
               va_list arguments) PRINTF_LIKE(4, 0);

#endif
