/* The record of each rewrite and each refusal. -explain, -stats, -diff and -rewrite-limit hang
 * here. */
#ifndef GCNOPT_REWRITE_RECORD_H
#define GCNOPT_REWRITE_RECORD_H

#include "rewrite/rule.h"

typedef enum ChangeKind {
    CHANGE_REPLACE, /* inst becomes draft */
    CHANGE_INSERT,  /* draft goes before inst, or at the end of block if inst is NULL */
    CHANGE_ERASE,   /* inst */
    CHANGE_MOVE,    /* inst goes before place, or to the end of block if place is NULL */
    CHANGE_FORWARD, /* every use of reg reads value */
    CHANGE_REVALUE, /* reg will hold another value, so its debug uses become undefined */
    CHANGE_CLASS,   /* reg moves to class */
    CHANGE_HINT,    /* reg prefers value */
} ChangeKind;

typedef struct Change {
    ChangeKind kind;
    Inst *inst, *draft, *place;
    Block *block;
    Reg *reg;
    Operand value;
    const RegClass *class;
} Change;

/* Whether `inst`, as it stands, goes. */
static inline bool change_removes(const Change *change)
{
    return change->kind == CHANGE_REPLACE || change->kind == CHANGE_ERASE;
}

/* A def that a matcher has looked at for an attempt. */
typedef struct MatchedDef {
    const Inst *def;
    bool is_recomputed; /* the drafts work from its sources; else they rely on what it wrote */
} MatchedDef;

/* One rule's attempt at one instruction. Valid only during the callback. */
typedef struct Attempt {
    const Function *function;
    const Pass *pass;
    const Rule *rule;
    const Inst *anchor; /* the instruction that the rule was tried on; for at_use, the user */

    /* What a rewrite rests on. */
    const MatchedDef *matched;
    size_t matched_count;
    const struct KnownBits *known_bits; /* NULL if no rule has asked for any */
} Attempt;

typedef struct Observer {
    /* Called once the changes are certain and new registers have their numbers, but before the
     * function changes. What the rewrite leaves dead is among them, if the pass erases that. */
    void (*rewrite)(void *context, const Attempt *attempt, const Change *changes, size_t count);
    /* `culprit` is the instruction responsible, or NULL. Reasons are only worded if this is set. */
    void (*refusal)(void *context, const Attempt *attempt, const Inst *culprit, const char *reason);
    void *context;
    /* A query's match. The anchor is its root, and the other instructions are in `matched`. */
    void (*match)(void *context, const Attempt *attempt);
} Observer;

#endif
