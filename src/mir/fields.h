/* The numbers that MIR writes for an instruction's modifiers, clamp, omod, selections and DPP. */
#ifndef GCNOPT_MIR_FIELDS_H
#define GCNOPT_MIR_FIELDS_H

#include "mir/opcodes.h"
#include "mir/syntax.h"

/* How an instruction with a signature was written, where that is unusual but means nothing. */
struct Spelling {
    bool clamp_is_minus_one;

    /* These apply only while it has this form, and `places` only with as many extras. */
    Form form;
    uint16_t extra_count;
    int64_t inert[INERT_FIELDS];
    uint8_t flags[MOST_LISTED];   /* of each listed operand that is not named */
    uint16_t places[MOST_LISTED]; /* of each listed operand, among the implicit ones */
};

/* Stores a column that is a number, and no source. False if the IR cannot hold the value. */
bool field_store(const Opcode *opcode, Column column, int64_t value, Inst *inst,
                 Spelling *spelling);

/* The reverse. `spelling` may be NULL. */
int64_t field_value(const Opcode *opcode, Column column, const Inst *inst,
                    const Spelling *spelling);

#endif
