/* Try, then commit. A rule stages changes here, and nothing in the function changes until all of
 * them have passed the checks in commit.c. A refused attempt leaves no trace. */
#ifndef GCNOPT_REWRITE_REWRITE_H
#define GCNOPT_REWRITE_REWRITE_H

#include "analysis/flow.h"
#include "analysis/liveness.h"
#include "analysis/order.h"
#include "analysis/pressure.h"
#include "analysis/scan.h"
#include "rewrite/driver.h"

typedef VECTOR(Inst *) InstList;

typedef struct NewRegister {
    Reg *reg;
    const Inst *def;      /* the inserted draft whose first result it is, or NULL */
    const Change *change; /* whose draft defines it; set by the lane check */
} NewRegister;

/* More VGPRs that the staged changes would keep alive. */
typedef struct Reservation {
    int words;
    LiveRange range;
} Reservation;

struct Rewrite {
    const Function *function;
    const Target *target;
    const Inst *anchor; /* see Attempt */
    Arena *arena;       /* lasts for this pass over this function */
    Arena *drafts;      /* lasts for this attempt */

    bool is_muted; /* refusals go unheard, while some other rule may yet fire */

    /* The rest is for src/rewrite alone. */
    Driver *driver;
    const Pass *pass;
    const Rule *rule;
    const Rule *const *cases; /* its place among the rules that are on, which end in NULL */
    VECTOR(Change) changes;
    VECTOR(NewRegister) new_registers;
    VECTOR(MatchedDef) matched;
    VECTOR(Reservation) reservations; /* by the cost model; commit takes them up */
    States vouched;
    bool changes_classes;
    VECTOR(Reg *) released; /* named by what a commit replaces or erases */
    VECTOR(Reg *) debugged; /* have debug uses, and a def that was replaced or erased */
    InstList touched;       /* by commits, since the driver last looked */
    const Inst *last_phi;   /* of the block whose PHIs were last passed over */
    Liveness *liveness;
    InstOrder *order;
    struct Lanes *lanes;
    Pressure *pressure;
    struct KnownBits *known_bits;
};

/* Analyses, made when first asked for. */
OUT_OF_LINE const Flow *rewrite_flow(Rewrite *rw);
const Liveness *rewrite_liveness(Rewrite *rw);
const InstOrder *rewrite_order(Rewrite *rw);
Pressure *rewrite_pressure(Rewrite *rw);
struct KnownBits *rewrite_known_bits(Rewrite *rw);
struct Lanes *rewrite_lanes(Rewrite *rw); /* for src/rewrite alone */

/* Puts the attempt under the name of the rule with this Rule.case_id. False if that is switched
 * off. */
bool rewrite_choose_case(Rewrite *rw, unsigned case_id);

/* ---- Refusing ---- */

/* Records the one condition that blocks a near miss, and the instruction responsible, if any.
 * Always false, so that a rule can return it. */
bool refuse(Rewrite *rw, const Inst *culprit, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether anyone is listening for reasons. */
static inline bool rewrite_is_explained(const Rewrite *rw)
{
    return rw->driver->observer.refusal && !rw->is_muted;
}

/* Words for a reason: "%5.sub0", and "the V_ADD_U32 on line 14". Free when nobody is listening. */
OUT_OF_LINE const char *name_of(Rewrite *rw, Operand operand);
OUT_OF_LINE const char *mention(Rewrite *rw, const Inst *inst);
OUT_OF_LINE const char *opcode_of(Rewrite *rw, const Inst *inst);
const char *state_name(States state);

/* ---- Drafts ---- */

/* A draft of `inst`, to alter. */
Inst *draft_copy(Rewrite *rw, const Inst *inst);

/* The form that takes the most kinds of operand: e64, for a VALU operation that has it. */
Form draft_form(const Target *target, Op op);

/* A draft of an operation with a signature, in that form. Its results
 * are left empty for staging to fill in. */
Inst *draft_op(Rewrite *rw, Op op, const Operand *sources, unsigned count);
#define DRAFT(rw, op, ...) \
    draft_op(rw, op, (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand))

/* `dst = value`, as a COPY of a register or the right move of anything else. NULL if there is no
 * such move. */
Inst *draft_move(Rewrite *rw, Operand dst, Operand value);

/* A draft of a generic operation, such as REG_SEQUENCE. With NO_OPERAND it has no result. */
Inst *draft_generic(Rewrite *rw, Op op, Operand dst, const Operand *sources, unsigned count);

/* Changes the operation or the encoding and keeps the operands; the signatures must be alike. */
void draft_set_form(Rewrite *rw, Inst *draft, Op op, Encoding encoding);

/* Exchanges src[0] and src[1], reversing the operation if need be. False, and no change, if this
 * GPU has no operation for that. */
bool draft_commute(Rewrite *rw, Inst *draft);

void draft_add_extra(Rewrite *rw, Inst *draft, Operand extra);

/* Gives each empty result the same result of `replaced`, if there is one, or else a new register.
 * Staging does this; a rule does it sooner to read a second result. */
void draft_fill_results(Rewrite *rw, Inst *draft, const Inst *replaced);

/* Narrows the class of a virtual operand of the draft to what its place needs. Always true: if that
 * cannot be done, commit will say so. */
bool draft_fit_class(Rewrite *rw, const Inst *draft, const Operand *operand);

/* Whether commit would accept it, for choosing between drafts. It records no refusal. */
bool draft_is_legal(Rewrite *rw, const Inst *draft);

/* ---- Staging ---- */

/* A def of a register that gets its number at commit. Read it through value_of. If `class` is
 * NULL, commit will refuse. */
Operand rewrite_new_register(Rewrite *rw, const RegClass *class);

/* The entry of a register from rewrite_new_register; NULL for any other operand. */
NewRegister *rewrite_find_new(const Rewrite *rw, Operand operand);

/* The change that is staged to replace or erase `inst`, or NULL. */
Change *rewrite_staged(const Rewrite *rw, const Inst *inst);

/* A draft of `inst` that will replace it. Asking again gives the same draft. */
Inst *rewrite_edit(Rewrite *rw, const Inst *inst);

/* Replaces `inst`. An empty result of the draft takes over the same result of `inst`, or else
 * becomes a dead one. The debug location carries over; flags such as nsw do not. False only if
 * the draft is NULL. */
bool rewrite_replace(Rewrite *rw, const Inst *inst, Inst *draft);

/* Inserts a draft, whose empty results become new registers, and returns the value of the first.
 * Drafts for one place go in the order in which they were staged. */
Operand rewrite_insert_before(Rewrite *rw, const Inst *place, Inst *draft);
Operand rewrite_insert_after(Rewrite *rw, const Inst *place, Inst *draft);
Operand rewrite_insert_before_terminators(Rewrite *rw, const Block *block, Inst *draft);

/* Moves `inst` before `place`, or to the end of its block if `place` is NULL. Moves and insertions
 * are made in the order staged. Commit checks the lanes; the rule must keep every dependence. */
void rewrite_move_before(Rewrite *rw, const Inst *inst, const Inst *place);
void rewrite_move_before_terminators(Rewrite *rw, const Inst *inst, const Block *block);

/* Always true. Debug uses of a register that is left with no def become undefined. */
bool rewrite_erase(Rewrite *rw, const Inst *inst);

/* Makes every use of `reg` read the virtual `value`, whose class commit narrows to suit. */
void rewrite_forward(Rewrite *rw, const Reg *reg, Operand value);

/* Makes `value`, a register or a constant, the first result of `inst`, which goes or becomes a
 * move. False if there is no such move. */
bool rewrite_to_value(Rewrite *rw, const Inst *inst, Operand value);

/* Says that `reg` will hold another value than it did, so that no debug use goes on watching it. */
void rewrite_revalue(Rewrite *rw, const Reg *reg);

/* Stages the erasing of whatever the staged changes leave unused. Commit does this for a pass that
 * erases dead code; a rule may do it sooner, to see what it saves. */
OUT_OF_LINE void rewrite_erase_unused(Rewrite *rw);

/* Narrows the class of a virtual operand, if need be, to lie within `class`. False if it cannot. */
bool rewrite_narrow(Rewrite *rw, Operand operand, const RegClass *class);

/* The class that the register will have after commit. */
const RegClass *rewrite_class_of(const Rewrite *rw, const Reg *reg);

void rewrite_set_class(Rewrite *rw, const Reg *reg, const RegClass *class);
void rewrite_hint(Rewrite *rw, const Reg *reg, Operand preferred);

/* Commit refuses to overwrite a live VCC or SCC, to drop or alter a write of one that is read, and
 * to drop a side def of any other register. A rule that does so on purpose, and has seen to the
 * readers, says so here.
 *
 * So does a rule that takes a branch away, with STATE_EXEC: its arms then run for the lanes of its
 * fork. With STATE_OTHER_REGISTERS it may read registers that are physical or have several defs in
 * new places, all under the anchor's EXEC. */
void rewrite_vouch_for(Rewrite *rw, States states);

/* ---- For at_function rules; the driver does this for the others ---- */

/* Drops whatever is staged, and starts an attempt at `anchor`. */
static inline void rewrite_begin(Rewrite *rw, const Inst *anchor)
{
    rw->anchor = anchor;
    rw->changes.count = rw->new_registers.count = 0;
    rw->matched.count = rw->reservations.count = 0;
    rw->vouched = 0;
    rw->changes_classes = false;
    if (arena_is_used(rw->drafts))
        arena_reset(rw->drafts);
}

/* The same, for a rule from a rule file. */
static inline void rewrite_begin_rule(Rewrite *rw, const Rule *rule, const Inst *anchor)
{
    rw->rule = rule;
    rewrite_begin(rw, anchor);
}

/* Tells the observer that the current rule, a query, matches. */
void rewrite_report_match(Rewrite *rw);

/* For src/rewrite alone: adds the reservations to the register pressure, or with -1 takes them out.
 */
static inline void rewrite_count_reservations(Rewrite *rw, int times)
{
    for (uint32_t i = 0; i < rw->reservations.count; i++) {
        Reservation reservation = rw->reservations.items[i];
        pressure_add(rw->pressure, BANK_VGPR, times * reservation.words, reservation.range);
    }
}

/* Applies all that is staged, or records why not. */
bool rewrite_commit(Rewrite *rw);

#endif
