/* The verifier. Like llc's, it follows the lives of registers only under tracksRegLiveness. */
#include "check/verify.h"

#include "analysis/flow.h"
#include "check/legal.h"
#include "mir/limits.h"

typedef struct Verifier {
    const Function *function;
    Occasion occasion;
    Arena *arena;
    Diagnostics *diagnostics;
} Verifier;

static bool has_said_enough(const Verifier *verifier)
{
    return verifier->diagnostics->errors >= MOST_ERRORS;
}

/* Reports "OPCODE what", or "OPCODE what %5 why" if there is a register to name. */
static void report(const Verifier *verifier, const Inst *inst, const char *what, const Reg *reg,
                   const char *why)
{
    if (has_said_enough(verifier))
        return;
    Buffer message = {.arena = verifier->arena};
    inst_print_opcode(&message, inst);
    buffer_format(&message, " %s", what);
    if (reg && reg_name(reg))
        buffer_format(&message, " %%%.*s%s", TEXT_ARGS(*reg_name(reg)), why);
    else if (reg)
        buffer_format(&message, " %%%u%s", reg->number, why);
    if (verifier->occasion.after_pass)
        buffer_format(&message, " (after %s)", verifier->occasion.after_pass);
    diagnose(verifier->diagnostics, SEVERITY_ERROR, inst->location, "%s",
             buffer_text(&message).start);
}

static void report_plainly(const Verifier *verifier, const Inst *inst, const char *what)
{
    report(verifier, inst, what, NULL, NULL);
}

/* An internal read is of a value that its own bundle makes. */
static bool is_read(Operand operand)
{
    return needs_value(operand) && !(operand.flags & OPERAND_INTERNAL);
}

/* ---- Instructions and their order ---- */

static void check_instructions(const Verifier *verifier, const Block *block)
{
    bool past_phis = false, past_terminator = false;
    FOR_EACH_INST (inst, block) {
        Violation violation = legal_check_leniently(verifier->function, inst);
        if (violation)
            report_plainly(verifier, inst, violation);
        if (has_trait(inst, TRAIT_DEBUG) || inst->bundling != BUNDLE_NONE)
            continue;
        if (op_of(inst) == PHI && past_phis)
            report_plainly(verifier, inst, "must come before the block's other instructions");
        if (past_terminator && !has_trait(inst, TRAIT_TERMINATOR))
            report_plainly(verifier, inst, "follows a terminator");
        past_phis |= op_of(inst) != PHI;
        past_terminator |= has_trait(inst, TRAIT_TERMINATOR);
    }
}

/* `seen` has a place for each block, and says which PHI or block last named it. */
static void check_phi_blocks(const Verifier *verifier, const Inst *phi, const void **seen)
{
    const Block *block = phi->block;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        seen[block->predecessors.items[i]->index] = block;
    for (unsigned i = 0; i < pair_count(phi); i++) {
        const void **mark = &seen[phi_block(phi, i)->index];
        if (*mark != block && *mark != phi)
            report_plainly(verifier, phi, "names a block that is not a predecessor");
        *mark = phi;
    }
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (seen[block->predecessors.items[i]->index] != phi)
            report_plainly(verifier, phi, "has no value for one of its block's predecessors");
}

/* ---- Def-use lists ---- */

typedef struct Tally {
    uint32_t defs, uses;
    const Inst *last_mention;
} Tally;

static uint32_t count_true_links(const Reg *reg)
{
    uint32_t count = 0;
    FOR_EACH_USE (use, reg)
        count += use->user->block && is_virtual(*use->operand) && use->operand->reg == reg;
    return count;
}

static void check_use_lists(const Verifier *verifier)
{
    const Function *function = verifier->function;
    Tally *tallies = ARENA_ARRAY(verifier->arena, Tally, function->regs.count);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            FOR_EACH_OPERAND (operand, inst) {
                if (!is_virtual(*operand) || has_trait(inst, TRAIT_DEBUG))
                    continue;
                const Reg *reg = operand->reg;
                Tally *tally = &tallies[reg->index];
                tally->last_mention = inst;
                tally->uses += !is_def(*operand);
                tally->defs += is_def(*operand);
                if (is_def(*operand) && function->is_ssa && tally->defs == 2)
                    report(verifier, inst, "defines", reg, " a second time, in SSA form");
                else if (is_def(*operand) && reg->def && reg->def != inst)
                    report(verifier, inst, "defines", reg, ", whose record names another def");
            }
        }
    }
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        Tally tally = tallies[i];
        if (tally.last_mention && (tally.defs != reg->def_count || tally.uses != reg->use_count ||
                                   tally.uses != count_true_links(reg)))
            report(verifier, tally.last_mention, "mentions", reg, ", whose def-use list is wrong");
    }
}

/* ---- The lives of virtual registers ---- */

/* A walk down the dominator tree meets a def before its uses, and a kill before any use that it
 * dominates. */
typedef struct Life {
    bool is_defined;
    const Block *ended_in; /* where it was last killed, or defined as dead */
} Life;

typedef struct Lives {
    const Verifier *verifier;
    const Flow *flow;
    Life *of; /* by register index */
} Lives;

/* `place` is where the value is read: for a PHI, the end of a predecessor. */
static void check_read(const Lives *lives, const Inst *user, Operand source, const Block *place)
{
    if (!is_virtual(source) || !is_read(source) || !flow_node(lives->flow, place)->reachable)
        return;
    const Reg *reg = source.reg;
    if (!reg->def_count)
        report(lives->verifier, user, "reads", reg, ", which is never defined");
    if (!reg->def || (reg->def == user && lives->verifier->occasion.as_llc))
        return;
    Life life = lives->of[reg->index];
    const Loop *loop = flow_node(lives->flow, place)->loop;
    if (!life.is_defined || !flow_dominates(lives->flow, reg->def->block, place))
        report(lives->verifier, user, "reads", reg, ", whose def does not dominate it");
    else if (life.ended_in && flow_dominates(lives->flow, life.ended_in, place))
        report(lives->verifier, user, "reads", reg, " after it was marked killed or dead");
    else if (source.flags & OPERAND_KILLED && op_of(user) != PHI && loop &&
             !loop_contains(lives->flow, loop, reg->def->block))
        report(lives->verifier, user, "kills", reg, ", which the loop's next iteration needs");
}

static void follow_lives(const Lives *lives, const Inst *inst)
{
    bool is_phi = op_of(inst) == PHI;
    unsigned endings = (is_phi ? 0 : OPERAND_KILLED) |
                       (lives->verifier->occasion.trusts_dead_flags ? OPERAND_DEAD : 0);
    if (!is_phi)
        FOR_EACH_OPERAND (operand, inst)
            check_read(lives, inst, *operand, inst->block);
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_virtual(*operand))
            continue;
        Life *life = &lives->of[operand->reg->index];
        life->is_defined |= is_def(*operand);
        /* A bundle's head repeats the flags of its members. */
        if (inst->bundling == BUNDLE_NONE && operand->flags & endings)
            life->ended_in = inst->block;
    }
}

/* A PHI reads at the end of its predecessors, so it is checked once every def has been met. */
static void check_phis(const Lives *lives)
{
    const Verifier *verifier = lives->verifier;
    const void **seen =
        ARENA_ARRAY(verifier->arena, const void *, verifier->function->blocks.count);
    for (uint32_t i = 0; i < lives->flow->count; i++) {
        FOR_EACH_PHI (phi, lives->flow->dominator_preorder[i]) {
            if (has_said_enough(verifier))
                return;
            check_phi_blocks(verifier, phi, seen);
            for (unsigned pair = 0; pair < pair_count(phi); pair++)
                check_read(lives, phi, pair_value(phi, pair), phi_block(phi, pair));
        }
    }
}

bool has_stale_dead_flags(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            FOR_EACH_OPERAND (operand, inst)
                if (is_virtual(*operand) && operand->flags & OPERAND_DEAD && operand->reg->uses)
                    return true;
    return false;
}

static void check_virtual_lives(const Verifier *verifier)
{
    const Function *function = verifier->function;
    Lives lives = {verifier, flow_analyse(function, verifier->arena),
                   ARENA_ARRAY(verifier->arena, Life, function->regs.count)};
    for (uint32_t i = 0; i < lives.flow->count; i++)
        FOR_EACH_INST (inst, lives.flow->dominator_preorder[i])
            if (!has_trait(inst, TRAIT_DEBUG))
                follow_lives(&lives, inst);
    check_phis(&lives);
}

/* ---- The lives of VCC and SCC, the physical registers that passes take for their own use ---- */

enum { LIVE_VCC_LO = 1, LIVE_VCC_HI = 2, LIVE_SCC = 4 };

static unsigned condition_words(PhysReg reg)
{
    return (phys_overlap(reg, PHYS_WORDS(WORD_VCC, 1)) ? LIVE_VCC_LO : 0) |
           (phys_overlap(reg, PHYS_WORDS(WORD_VCC + 1, 1)) ? LIVE_VCC_HI : 0) |
           (phys_overlap(reg, PHYS_SCC) ? LIVE_SCC : 0);
}

static void check_condition_lives(const Verifier *verifier, const Block *block)
{
    unsigned live = 0;
    for (uint32_t i = 0; i < block->live_ins.count; i++)
        live |= condition_words(block->live_ins.items[i].reg);
    FOR_EACH_INST (inst, block) {
        unsigned ended = 0, begun = 0;
        FOR_EACH_OPERAND (operand, inst) {
            unsigned words = is_physical(*operand) ? condition_words(operand->phys) : 0;
            if (words && !(words & live) && is_read(*operand) && !has_trait(inst, TRAIT_DEBUG))
                report_plainly(verifier, inst,
                               words == LIVE_SCC ? "reads SCC, which holds no value there"
                                                 : "reads VCC, which holds no value there");
            if (operand->flags & (OPERAND_DEAD | OPERAND_KILLED))
                ended |= inst->bundling == BUNDLE_NONE ? words : 0;
            else if (is_def(*operand))
                begun |= words;
        }
        if (form_writes(inst->form) & STATE_VCC)
            begun |= LIVE_VCC_LO | LIVE_VCC_HI;
        live = (live & ~ended) | begun;
    }
}

/* ---- Whole functions ---- */

bool verify_opcodes(const Function *function, Diagnostics *diagnostics)
{
    const Verifier verifier = {function, {0}, function->arena, diagnostics};
    const Target *target = &function->target;
    if (!function->has_foreign_forms || !target->name)
        return true;
    unsigned errors = diagnostics->errors;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            if (form_exists(target, inst->form))
                continue;
            Buffer what = {.arena = verifier.arena};
            buffer_format(&what, "does not exist on %s", target->name);
            report_plainly(&verifier, inst, buffer_text(&what).start);
        }
    }
    return diagnostics->errors == errors;
}

bool verify_function(const Function *function, Occasion occasion, Arena *scratch,
                     Diagnostics *diagnostics)
{
    const Verifier verifier = {function, occasion, scratch, diagnostics};
    unsigned errors = diagnostics->errors;
    check_use_lists(&verifier);
    FOR_EACH_BLOCK (block, function)
        check_instructions(&verifier, block);

    /* What follows relies on well-formed PHIs and true lists. */
    if (diagnostics->errors == errors && function->tracks_liveness) {
        check_virtual_lives(&verifier);
        FOR_EACH_BLOCK (block, function)
            check_condition_lives(&verifier, block);
    }
    return diagnostics->errors == errors;
}
