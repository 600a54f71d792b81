/* Three moves that exchange two VGPRs through a third become V_SWAP:
 *
 *     t = x      (save)           t = x, unless nothing else reads t
 *     x = y      (overwrite) ==>  x, y = swap y, x
 *     y = t      (restore)
 *
 * Registers are written more than once here, so this file compares registers, not values. */
#include "passes/shrink/shrink.h"

/* How many instructions after the first move the last may come. */
enum { WINDOW = 16 };

typedef struct Exchange {
    const Inst *save, *overwrite, *restore;
    Operand t, x, y;
} Exchange;

/* ---- Registers ---- */

static bool overlap(Operand a, Operand b)
{
    if (is_physical(a) && is_physical(b))
        return phys_overlap(a.phys, b.phys);
    return is_virtual(a) && is_virtual(b) && a.reg == b.reg &&
           subreg_overlap(operand_extent(a), operand_extent(b));
}

/* Counts only the operands whose OPERAND_DEF flag is as given. */
static bool names(const Inst *inst, Operand reg, uint8_t def_flag)
{
    FOR_EACH_OPERAND (operand, inst)
        if ((operand->flags & OPERAND_DEF) == def_flag && overlap(*operand, reg))
            return true;
    return false;
}

static bool reads(const Inst *inst, Operand reg)
{
    return !has_trait(inst, TRAIT_DEBUG) && names(inst, reg, 0);
}

static bool writes(const Inst *inst, Operand reg)
{
    return is_physical(reg) ? inst_writes_physical(inst, reg.phys) : names(inst, reg, OPERAND_DEF);
}

/* Whether an implicit def marks some register other than `own` as written by the move. */
static bool has_marks(const Inst *move, const Reg *own)
{
    for (unsigned i = 0; i < move->extra_count; i++)
        if (is_def(move->extra[i]) && !(is_virtual(move->extra[i]) && move->extra[i].reg == own))
            return true;
    return false;
}

/* ---- Matching ---- */

static bool is_vgpr_move(const Inst *inst)
{
    Op op = op_of(inst);
    if (op != COPY && ((op != V_MOV_B32 && op != V_MOV_B16) || inst->form.encoding != ENCODING_E32))
        return false;
    return is_vgpr(inst->dst[0]) && is_vgpr(inst->src[0]) &&
           operand_halves(inst->dst[0]) == operand_halves(inst->src[0]);
}

/* The next VGPR move into `reg`, if one comes within reach after `inst`. */
static const Inst *next_move_into(const Inst *inst, Operand reg, ScanBudget *budget)
{
    for (inst = inst->next; inst && scan_step(budget, inst); inst = inst->next) {
        bool may_write = is_virtual(reg) || inst->writes & STATE_OTHER_REGISTERS;
        if (may_write && is_vgpr_move(inst) && same_value(inst->dst[0], reg))
            return inst;
    }
    return NULL;
}

static bool match_exchange(const Inst *save, Exchange *exchange)
{
    if (is_stable(save->src[0]) || !is_vgpr_move(save))
        return false;
    ScanBudget budget = scan_budget(WINDOW);
    const Inst *overwrite = next_move_into(save, save->src[0], &budget), *restore = overwrite;
    if (!overwrite)
        return false;
    Operand t = save->dst[0], x = save->src[0], y = overwrite->src[0];
    do
        restore = next_move_into(restore, y, &budget);
    while (restore && !same_value(restore->src[0], t));
    *exchange = (Exchange){save, overwrite, restore, t, x, y};
    return restore && !overlap(x, y) && !overlap(t, x) && !overlap(t, y);
}

static bool is_x_read(const Exchange *exchange)
{
    for (const Inst *inst = exchange->save->next; inst != exchange->restore; inst = inst->next)
        if (reads(inst, exchange->x))
            return true;
    return false;
}

/* ---- Conditions ---- */

static bool refuse_access(Rewrite *rw, const Inst *inst, const char *verb, Operand reg)
{
    return refuse(rw, inst, "%s %s %s between the moves", mention(rw, inst), verb,
                  name_of(rw, reg));
}

/* That t and x still agree at the second move, and that nobody minds y changing there. */
static bool require_undisturbed(Rewrite *rw, const Exchange *exchange)
{
    bool is_late = false;
    for (const Inst *inst = exchange->save->next; inst != exchange->restore; inst = inst->next) {
        if (writes(inst, exchange->t))
            return refuse_access(rw, inst, "writes", exchange->t);
        if (inst != exchange->overwrite && writes(inst, exchange->x))
            return refuse_access(rw, inst, "writes", exchange->x);
        if (is_late && writes(inst, exchange->y))
            return refuse_access(rw, inst, "writes", exchange->y);
        if (is_late && reads(inst, exchange->y))
            return refuse_access(rw, inst, "reads", exchange->y);
        is_late |= inst == exchange->overwrite;
    }
    return true;
}

/* ---- Staging ---- */

static Operand as_result(Operand reg)
{
    reg.flags = OPERAND_DEF;
    return reg;
}

/* One swap for each word, or one for a 16-bit register. */
static void stage_swaps(Rewrite *rw, const Exchange *exchange)
{
    const Inst *overwrite = exchange->overwrite;
    unsigned halves = operand_halves(exchange->x);
    for (uint8_t offset = 0; offset < halves; offset += 2) {
        Subreg part = halves > 2 ? (Subreg){offset, 2} : WHOLE_REGISTER;
        Operand x = operand_part(exchange->x, part), y = operand_part(exchange->y, part);
        Inst *swap = DRAFT(rw, halves == 1 ? V_SWAP_B16 : V_SWAP_B32, y, x);
        swap->dst[0] = as_result(x);
        swap->dst[1] = as_result(y);
        FOR_EACH_SOURCE (source, swap)
            source->flags &= OPERAND_UNDEF;
        for (unsigned i = 0; i < overwrite->extra_count; i++)
            if (!is_physical(overwrite->extra[i]) ||
                phys_state(overwrite->extra[i].phys) != STATE_EXEC)
                draft_add_extra(rw, swap, overwrite->extra[i]);
        rewrite_insert_before(rw, overwrite, swap);
    }
    rewrite_erase(rw, overwrite);
}

/* Erases a move, and leaves what it marked as defined to an IMPLICIT_DEF. */
static void erase_move(Rewrite *rw, const Inst *move)
{
    for (unsigned i = 0; i < move->extra_count; i++)
        if (is_def(move->extra[i]))
            rewrite_insert_before(
                rw, move, draft_generic(rw, IMPLICIT_DEF, as_result(move->extra[i]), NULL, 0));
    rewrite_erase(rw, move);
}

/* The old x now lives until the swap. An implicit operand that only ends its life is dropped. */
static void keep_alive(Rewrite *rw, const Inst *inst, Operand x)
{
    for (unsigned i = operand_count(inst); i-- > 0;) {
        if (!(inst->dst[i].flags & OPERAND_KILLED) || !overlap(inst->dst[i], x))
            continue;
        Inst *draft = rewrite_edit(rw, inst);
        Operand *operand = &draft->dst[i];
        operand->flags &= (uint8_t)~OPERAND_KILLED;
        if (is_vgpr_move(inst) && operand >= draft->extra) {
            const Operand *last = &draft->extra[--draft->extra_count];
            memmove(operand, operand + 1, (size_t)(last - operand) * sizeof(Operand));
        }
    }
}

/* The old y is gone sooner than it was. */
static void stop_watching(Rewrite *rw, const Inst *inst, Operand y)
{
    for (unsigned i = 0; has_trait(inst, TRAIT_DEBUG) && i < inst->src_count; i++)
        if (overlap(inst->src[i], y))
            rewrite_edit(rw, inst)->src[i] = physical_register(PHYS_NONE);
}

static bool stage_exchange(Rewrite *rw, const Exchange *exchange)
{
    const Inst *inst = exchange->save;
    for (; inst != exchange->overwrite; inst = inst->next)
        keep_alive(rw, inst, exchange->x);
    for (; inst != exchange->restore; inst = inst->next)
        stop_watching(rw, inst, exchange->y);
    rewrite_vouch_for(rw, STATE_OTHER_REGISTERS);
    stage_swaps(rw, exchange);
    erase_move(rw, exchange->restore);

    /* A def that is flagged undef also starts the life of the register's other parts. */
    Operand t = exchange->t;
    if (is_virtual(t) && t.reg->use_count == 1 && !(t.flags & OPERAND_UNDEF) &&
        !has_marks(exchange->save, t.reg))
        erase_move(rw, exchange->save);
    return true;
}

/* ---- Rules ---- */

/* The swap stands where x changed, so each read of x sees what it saw before. And after allocation
 * an IMPLICIT_DEF emits nothing, so the registers that it marks keep what the swap put there. */
enum { SWAP_PLAIN, SWAP_AMONG_READS, SWAP_UNDER_MARKS };

static bool swap_registers(Rewrite *rw, const Inst *save)
{
    Exchange exchange;
    if (!match_exchange(save, &exchange))
        return false;
    bool is_marked = has_marks(exchange.restore, NULL), is_read = is_x_read(&exchange);
    bool keeps_marks = is_marked && !is_read && rw->function->is_allocated &&
                       rewrite_choose_case(rw, SWAP_UNDER_MARKS);
    if (!keeps_marks && !rewrite_choose_case(rw, is_read ? SWAP_AMONG_READS : SWAP_PLAIN))
        return false;
    if (is_marked && !keeps_marks)
        return refuse(rw, exchange.restore, "the last move also defines a wider register");
    if (exchange.restore->src[0].flags & OPERAND_UNDEF)
        return refuse(rw, exchange.restore, "the last move reads an undefined value");
    if (operand_halves(exchange.x) > 2 && !inst_is_move(exchange.overwrite))
        return refuse(rw, exchange.overwrite, "implicit operands cannot be shared among swaps");
    return require_undisturbed(rw, &exchange) && stage_exchange(rw, &exchange);
}

#define VGPR_MOVES OPS(COPY, V_MOV_B32, V_MOV_B16)

static const Rule rules[] = {
    {"swap-under-marks", "three moves become V_SWAP, though the last has an implicit def",
     .at_inst = swap_registers, .ops = VGPR_MOVES, .case_id = SWAP_UNDER_MARKS,
     .scope = RULE_LLC_HABIT},
    {"swap-registers", "three moves through a temporary become V_SWAP", .at_inst = swap_registers,
     .ops = VGPR_MOVES, .case_id = SWAP_PLAIN},
    {"swap-among-reads", "the same, where the first register is read between the moves",
     .at_inst = swap_registers, .ops = VGPR_MOVES, .case_id = SWAP_AMONG_READS,
     .scope = RULE_NOT_IN_LLC},
};

const RuleSet shrink_swap_rules = RULE_SET(rules);
