/* Prices instructions as they will be in the final code, once constants are folded and encodings
 * shrunk. A move of a constant is charged to the instruction that needs it. */
#include "rewrite/cost.h"

#include "analysis/copies.h"
#include "isa/rates.h"
#include "rewrite/encode.h"

/* Time is in quarters of a full-rate issue cycle. */
typedef struct Cost {
    int time, bytes;
} Cost;

enum { CYCLE = 4, WORD_BYTES = 4 };

static const Cost FREE = {0, 0};
static const Cost MOVE = {CYCLE, WORD_BYTES};
static const Cost LITERAL = {0, WORD_BYTES};
/* Less than a move with a literal, since constants recur and share-constants then makes one do. */
static const Cost HELD_CONSTANT = {3 * CYCLE / 4, 6};

static void add_cost(Cost *sum, Cost cost, int times)
{
    sum->time += times * cost.time;
    sum->bytes += times * cost.bytes;
}

/* ---- Sources ---- */

/* The immediate or symbol that a source holds, in place or through moves; else the source. */
static Operand constant_in(const Rewrite *rw, Operand source)
{
    const NewRegister *made = source.sub.halves ? NULL : rewrite_find_new(rw, source);
    const Inst *staged = made ? made->def : NULL;
    Operand origin = origin_of(staged && inst_is_move(staged) ? staged->src[0] : source);
    return is_register(origin) ? source : origin;
}

/* A move that others use is there whatever becomes of this user. */
static Cost cost_of_holding(Operand source)
{
    return is_virtual(source) && source.reg->use_count > 1 ? FREE : HELD_CONSTANT;
}

static bool is_true_vgpr(const Rewrite *rw, Operand source)
{
    return is_vgpr(source) && is_register(constant_in(rw, source));
}

/* Whether it is, or will be shrunk to, a 32-bit encoding. A mask is taken to get VCC. */
static bool will_be_short(const Rewrite *rw, const Inst *inst)
{
    const Target *target = rw->target;
    Op op = op_of(inst);
    if (inst->form.encoding != ENCODING_E64)
        return inst->form.encoding == ENCODING_E32 ||
               (inst->form.encoding == ENCODING_FIXED && has_trait(inst, TRAIT_SALU));
    if (!form_exists(target, form_for(target, op, ENCODING_E32)) || !inst_is_plain(inst))
        return false;
    return inst->src_count < 2 || is_true_vgpr(rw, inst->src[1]) ||
           (operations[op].swapped && is_true_vgpr(rw, inst->src[0]));
}

static bool will_take_literal(const Target *target, const Inst *inst, bool is_short)
{
    if (target_has(target, FEATURE_VOP3_LITERAL))
        return !form_selects(inst->form);
    /* Before gfx10, reading a mask takes the whole constant bus. */
    return is_short && type_of_source(inst, 2) != TYPE_MASK;
}

/* ---- Instructions ---- */

static Cost cost_of_operation(const Rewrite *rw, const Inst *inst)
{
    const Target *target = rw->target;
    bool is_short = will_be_short(rw, inst);
    bool takes_literal = will_take_literal(target, inst, is_short);
    bool takes_inline = !form_selects(inst->form);
    Cost cost = {CYCLE * (int)op_cycles(target, op_of(inst)), (is_short ? 1 : 2) * WORD_BYTES};
    for (unsigned i = 0; i < inst->src_count; i++) {
        Operand constant = constant_in(rw, inst->src[i]);
        if (is_register(constant))
            continue;
        if (takes_inline && is_immediate(constant) &&
            is_inline_constant(target, type_of_source(inst, i), constant.value))
            continue;
        add_cost(&cost, takes_literal ? LITERAL : cost_of_holding(inst->src[i]), 1);
        takes_literal = false;
    }
    return cost;
}

/* The allocator merges registers of one bank, unless the high half of one is to be a low half. */
static Cost cost_of_placing(const Rewrite *rw, Operand result, Subreg place, Operand source)
{
    if (is_undefined_value(source))
        return FREE;
    if (!is_register(constant_in(rw, source)))
        return HELD_CONSTANT;
    Cost cost = FREE;
    if (!(operand_banks(result) & operand_banks(source)) || (source.sub.offset ^ place.offset) & 1)
        add_cost(&cost, MOVE, (int)(operand_halves(source) + 1) / 2);
    return cost;
}

static Cost cost_of(const Rewrite *rw, const Inst *inst)
{
    Cost cost = FREE;
    if (op_of(inst) == REG_SEQUENCE) {
        for (unsigned i = 0; i < pair_count(inst); i++) {
            Subreg place = sequence_place(inst, i);
            add_cost(&cost, cost_of_placing(rw, inst->dst[0], place, pair_value(inst, i)), 1);
        }
    } else if (inst_is_move(inst)) {
        if (is_register(constant_in(rw, inst->src[0])))
            cost = op_of(inst) == COPY
                       ? cost_of_placing(rw, inst->dst[0], WHOLE_REGISTER, inst->src[0])
                       : MOVE;
    } else if (op_of(inst) == UNMODELLED) {
        add_cost(&cost, MOVE, 2);
    } else if (!has_trait(inst, TRAIT_GENERIC)) {
        cost = cost_of_operation(rw, inst);
    }
    return cost;
}

/* ---- Weighing ---- */

/* What the staged changes add. */
typedef struct Balance {
    Cost once;
    int64_t time; /* with each loop's share counted for all its iterations */
} Balance;

static int64_t weight_of(Rewrite *rw, const Block *block)
{
    const Loop *loop = flow_node(rewrite_flow(rw), block)->loop;
    return loop_weight(loop ? loop->depth : 0);
}

static Balance weigh(Rewrite *rw)
{
    Balance balance = {0};
    for (uint32_t i = 0; i < rw->changes.count; i++) {
        const Change *change = &rw->changes.items[i];
        if (!change_removes(change) && !change->draft)
            continue;
        Cost added = change->draft ? cost_of(rw, change->draft) : FREE;
        add_cost(&added, change_removes(change) ? cost_of(rw, change->inst) : FREE, -1);
        add_cost(&balance.once, added, 1);
        const Block *block = change->inst ? change->inst->block : change->block;
        balance.time += added.time * weight_of(rw, block);
    }
    return balance;
}

/* ---- Pressure ---- */

/* Whether a source of an erased producer would have died there, and now lives on to the anchor. */
static bool lives_on(const Rewrite *rw, Operand source)
{
    return def_of(source) && is_true_vgpr(rw, source) && source.reg->use_count == 1 &&
           !rewrite_staged(rw, source.reg->def);
}

/* The VGPRs that it takes to do a producer's work at the anchor, less the one that it saves. */
static int vgprs_to_defer(const Rewrite *rw, const Inst *producer)
{
    int words = -reg_words(producer->dst[0].reg);
    FOR_EACH_SOURCE (source, producer)
        words += lives_on(rw, *source) ? reg_words(source->reg) : 0;
    return words;
}

/* Within a block, llc's scheduler and the reorder pass can bring the sources closer. */
static bool require_spare_vgprs(Rewrite *rw, const Inst *producer)
{
    if (producer->block == rw->anchor->block || !producer->dst_count || !def_of(producer->dst[0]) ||
        !is_vgpr(producer->dst[0]))
        return true;
    int words = vgprs_to_defer(rw, producer);
    if (words <= 0)
        return true;
    Pressure *pressure = rewrite_pressure(rw);
    LiveRange range = pressure_between(pressure, producer, rw->anchor);
    if (!pressure_has_room(pressure, BANK_VGPR, words, range))
        return refuse(rw, producer, "there is no VGPR to spare for keeping the sources of %s",
                      mention(rw, producer));
    pressure_add(pressure, BANK_VGPR, words, range);
    VECTOR_PUSH(rw->arena, rw->reservations, ((Reservation){words, range}));
    return true;
}

/* Each producer must fit beside the others, but nothing is taken for good until commit. */
static bool reserve_registers(Rewrite *rw)
{
    bool fits = true;
    rw->reservations.count = 0;
    for (uint32_t i = 0; fits && i < rw->changes.count; i++)
        fits = rw->changes.items[i].kind != CHANGE_ERASE ||
               require_spare_vgprs(rw, rw->changes.items[i].inst);
    rewrite_count_reservations(rw, -1);
    return fits;
}

/* ---- The verdict ---- */

static bool require_at_most(Rewrite *rw, int most_added_bytes)
{
    if (!require_encodable(rw))
        return false;
    rewrite_erase_unused(rw);
    Balance balance = weigh(rw);
    if (balance.time > 0)
        return refuse(rw, NULL, "it would %s",
                      balance.once.time > 0 ? "take more cycles" : "move work into a loop");
    if (balance.time == 0 && balance.once.bytes > most_added_bytes)
        return refuse(rw, NULL, "it would save neither cycles nor bytes");
    return reserve_registers(rw);
}

bool require_gain(Rewrite *rw)
{
    return require_at_most(rw, -1);
}

bool require_no_loss(Rewrite *rw)
{
    return require_at_most(rw, 0);
}

bool replace_if_cheaper(Rewrite *rw, const Inst *inst, Inst *draft)
{
    return rewrite_replace(rw, inst, draft) && require_gain(rw);
}
