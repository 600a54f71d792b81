/* Where each instruction stands in its block, and what MODE, VCC and SCC are doing there.
 * Every answer takes constant time, or a scan of bounded length. */
#ifndef GCNOPT_ANALYSIS_TIMELINE_H
#define GCNOPT_ANALYSIS_TIMELINE_H

#include "ir/ir.h"

typedef struct Timeline Timeline;

OUT_OF_LINE Timeline *timeline_analyse(const Function *function, Arena *arena);

/* Keeps the timeline true after `inst` was inserted or replaced. Erasing needs no notice: a state
 * that nobody reads any more just stays marked as live. */
void timeline_note_edit(Timeline *timeline, const Inst *inst);

/* The same, after `inst` was moved in from another block. */
void timeline_note_arrival(Timeline *timeline, const Inst *inst);

/* Whether `a` comes before `b` in one block. */
bool timeline_precedes(const Timeline *timeline, const Inst *a, const Inst *b);

/* Roughly how many instructions on from `a` is `b`, which follows it in one block. */
uint32_t timeline_distance(const Timeline *timeline, const Inst *a, const Inst *b);

/* Whether both run under one MODE: in one block, or in a function that never writes it. */
bool timeline_same_mode(const Timeline *timeline, const Inst *a, const Inst *b);

/* Whether Function.mode may not be the mode in force, because the caller sets MODE or something
 * here writes it. */
bool timeline_mode_varies(const Timeline *timeline);

/* Which of VCC and SCC hold a value that may yet be read. */
States timeline_live_before(const Timeline *timeline, const Inst *inst);
States timeline_live_after(const Timeline *timeline, const Inst *inst);
States timeline_live_out(const Timeline *timeline, const Block *block);

enum { LONGEST_SCAN = 256 };

/* How much further a scan of a block may go. Debug instructions must not sway a result, so they
 * have an allowance of their own, which is far above real use. */
typedef struct Reach {
    unsigned left, debug_left;
} Reach;

static inline Reach reach_of(unsigned instructions)
{
    return (Reach){instructions, 8 * LONGEST_SCAN};
}

/* Counts one instruction. False if that is one too many. */
static inline bool reach_passes(Reach *reach, const Inst *inst)
{
    return has_trait(inst, TRAIT_DEBUG) ? reach->debug_left-- : reach->left--;
}

/* Whether no instruction strictly between `first` and `last` writes any of `states`. If one does,
 * it is the `culprit`. False too, with no culprit, unless `last` follows within LONGEST_SCAN. */
bool states_survive(const Inst *first, const Inst *last, States states, const Inst **culprit);

#endif
