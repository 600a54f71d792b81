/* Matchers. They refuse modifiers and selections, and record each def that they look through for
 * commit to check its lanes, so that a rule cannot forget to. */
#ifndef GCNOPT_REWRITE_MATCH_H
#define GCNOPT_REWRITE_MATCH_H

#include "analysis/copies.h"
#include "rewrite/rewrite.h"

/* The plain `op` whose first result a plain source reads whole, looked through. */
const Inst *match_def(Rewrite *rw, Operand source, Op op);

/* Lets the rule do the work of `def` again at the anchor, from its sources. False, after a refusal,
 * if they or the floating-point mode may have changed by then. */
bool look_through(Rewrite *rw, const Inst *def);

/* The def of a register, or NULL, for a rule that goes on reading the register and relies on what
 * that def wrote. */
const Inst *match_writer(Rewrite *rw, Operand source);

/* origin_of, for a rule that reads this register in place of another with the same origin. */
Operand match_origin(Rewrite *rw, Operand source);

/* Whether two sources supply the same bits. */
bool equal_sources(Rewrite *rw, Operand a, Operand b);

/* The bits that a plain source supplies to a place of this type, if they are constant. */
bool match_number(Operand source, Type type, uint64_t *value);

/* The def of what a source is a copy of. It records nothing. Most sources are no copies, and are
 * settled at once. */
static inline const Inst *original_def(Operand source)
{
    const Inst *def = def_of(source);
    return def && (op_of(def) == COPY || op_of(def) == REG_SEQUENCE) ? def_of(origin_of(source))
                                                                     : def;
}

#endif
