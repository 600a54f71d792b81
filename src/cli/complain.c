#include "complain.h"

#include "report/writer.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char message[2 * PATH_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    replace_controls(message, strlen(message), "\t");
    fprintf(stderr, "gcn-opt: error: %s\n", message);
    return false;
}
