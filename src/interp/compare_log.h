/* Finds inputs for branches that chance would never take, such as the one for a hash that matches.
 * Where one side of a compare follows an input, the same run is made again with that input patched
 * by the distance to the other side. Fuzzers call this input-to-state correspondence. */
#ifndef GCNOPT_INTERP_COMPARE_LOG_H
#define GCNOPT_INTERP_COMPARE_LOG_H

#include "interp/machine.h"

typedef struct CompareSite CompareSite;

/* Patches that should give a compare an outcome that it has seldom had. */
typedef struct Request {
    Patch words[2]; /* the second has a key only for a compare of 64 bits */
    uint32_t site;
    uint8_t order, runs; /* the outcome, and how many runs had had it */
} Request;

typedef struct CompareLog {
    Arena *arena;
    CompareSite *sites; /* by Inst.id */

    /* Of the latest run. */
    uint32_t run;
    VECTOR(Request) requests;
    bool has_new_outcome; /* of a compare, that no earlier run had */
} CompareLog;

CompareLog compare_log_for(Arena *arena, const Function *function);

void compare_log_start_run(CompareLog *log);

/* Looks at a compare that is about to be executed. */
void compare_log_add(CompareLog *log, Machine *machine, const Inst *compare);

/* Whether no run has had its outcome since it was made, and it is not yet hopeless. */
bool request_is_open(const CompareLog *log, const Request *request);
void request_apply(CompareLog *log, const Request *request, Inputs *inputs);

/* After an instruction, notes which input its result follows, or that an input is a pointer. */
void follow_input(Machine *machine, const Inst *inst);

#endif
