/* What an instruction of final code costs to issue. */
#ifndef GCNOPT_COMPILE_CYCLES_H
#define GCNOPT_COMPILE_CYCLES_H

#include "base/table.h"
#include "isa/target.h"

/* Start one as (Rates){arena, target}. */
typedef struct Rates {
    Arena *arena;
    Target target;
    Table known; /* the rate of each mnemonic so far */
} Rates;

/* In units of one full-rate vector instruction. Waits cost nothing, since what they wait for is not
 * known statically. The instruction's text must last as long as the rates. */
int64_t issue_cycles(Rates *rates, Text instruction);

#endif
