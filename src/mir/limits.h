/* The most that the input may hold. Each is far above real use; docs/mir.md lists them. */
#ifndef GCNOPT_MIR_LIMITS_H
#define GCNOPT_MIR_LIMITS_H

#include <stdint.h>

enum {
    LONGEST_LINE = 64 << 20,
    LONGEST_DOCUMENT = 1 << 30,
    DEEPEST_NESTING = 256,
    MOST_OPERANDS = 65000,
    MOST_ERRORS = 20,
};

/* Of a register or a block. It leaves room below 2^32 for the registers that passes add. */
#define LARGEST_NUMBER UINT32_C(4000000000)

#endif
