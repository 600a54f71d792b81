/* Keeps the values of matrix instructions in AGPRs, where they would pass through VGPRs. */
#include "base/table.h"
#include "ir/memory.h"
#include "passes/fold/fold.h"

static const RegClass *agpr_class_like(const Rewrite *rw, Operand operand)
{
    return class_for(rw->target, BANK_AGPR, operand_halves(operand));
}

/* The AGPR that an input of a PHI or a REG_SEQUENCE is a copy of, perhaps through a copy of a whole
 * tuple. NO_OPERAND if there is none. */
static Operand agpr_behind(const Inst *user, size_t index)
{
    Operand value = pair_value(user, index);
    for (unsigned copies = 0; copies < 2; copies++) {
        const Inst *copy = def_of(value);
        if (!copy || op_of(copy) != COPY || !inst_is_move(copy))
            break;
        value = operand_part(copy->src[0], value.sub);
        if (is_virtual(value) && is_stable(value) && is_agpr(value))
            return value_of(value);
    }
    return NO_OPERAND;
}

/* ---- PHIs ---- */

/* gfx908 moves an SGPR to an AGPR only through a VGPR, so one that several share must be kept. */
static bool must_stay_in_vgpr(const Rewrite *rw, Operand value)
{
    const Inst *def = def_of(value);
    return !target_has(rw->target, FEATURE_GFX90A) && operand_halves(value) == 2 &&
           op_of(def) == COPY && is_sgpr(def->src[0]) && value.reg->use_count > 1;
}

static Operand copy_into_agpr(Rewrite *rw, Operand value, const RegClass *class)
{
    Operand agpr = rewrite_new_register(rw, class);
    Inst *copy = must_stay_in_vgpr(rw, value) ? DRAFT(rw, V_ACCVGPR_WRITE_B32, value)
                                              : draft_move(rw, agpr, value);
    copy->dst[0] = agpr;
    return rewrite_insert_after(rw, def_of(value), copy);
}

/* v = phi (copy a), w  ==>  b = phi a, (copy w); v = copy b */
static bool phi_to_agprs(Rewrite *rw, const Inst *phi)
{
    if (!target_has(rw->target, FEATURE_AGPRS) || !is_vgpr(phi->dst[0]))
        return false;
    const RegClass *class = NULL;
    for (unsigned i = 0; i < pair_count(phi); i++) {
        const Inst *def = def_of(pair_value(phi, i));
        if (!def || has_trait(def, TRAIT_TERMINATOR))
            return false;
        if (!class)
            class = operand_class(agpr_behind(phi, i));
    }
    if (!class || class->halves != operand_halves(phi->dst[0]))
        return false;

    Inst *draft = rewrite_edit(rw, phi);
    for (size_t i = 0; i < pair_count(phi); i++) {
        Operand value = value_of(pair_value(phi, i)), agpr = agpr_behind(phi, i);
        draft->src[2 * i] = is_virtual(agpr) ? agpr : copy_into_agpr(rw, value, class);
    }
    draft->dst[0] = rewrite_new_register(rw, class);
    rewrite_insert_after(rw, phi, draft_move(rw, phi->dst[0], draft->dst[0]));
    return true;
}

/* One AGPR word that a block's PHIs read. */
typedef struct SharedInput {
    unsigned readers;
    Operand copy;
} SharedInput;

/* NULL unless this input of a PHI could be shared. */
static SharedInput *find_input(Rewrite *rw, Table *inputs, const Inst *phi, size_t index)
{
    Operand value = pair_value(phi, index);
    if (!is_agpr(phi->dst[0]) || !def_of(value) || !is_agpr(value) || operand_halves(value) != 2)
        return NULL;
    const uint32_t numbers[] = {value.reg->index, value.sub.offset};
    Text key = {(const char *)numbers, sizeof numbers};
    SharedInput *input = table_get(inputs, key);
    if (!input) {
        input = ARENA_NEW(rw->drafts, SharedInput);
        table_put(rw->drafts, inputs, text_copy(rw->drafts, key), input);
    }
    return input;
}

static Operand copy_through_vgpr(Rewrite *rw, Operand value)
{
    Operand vgpr = rewrite_insert_after(rw, def_of(value), DRAFT(rw, V_ACCVGPR_READ_B32, value));
    Operand agpr = rewrite_new_register(rw, agpr_class_like(rw, value));
    return rewrite_insert_after(rw, def_of(value), draft_move(rw, agpr, vgpr));
}

/* b = phi a, ...; c = phi a, ...  ==>  t = copy (read a); b = phi t, ...; c = phi t, ...
 * gfx908 has no move between AGPRs, so each PHI would read `a` into a VGPR of its own. */
static bool share_phi_input(Rewrite *rw, const Inst *last)
{
    if (!target_has(rw->target, FEATURE_AGPRS) || target_has(rw->target, FEATURE_GFX90A) ||
        (last->next && op_of(last->next) == PHI))
        return false;
    Table inputs = {0};
    for (const Inst *phi = last; phi && op_of(phi) == PHI; phi = phi->prev) {
        for (size_t i = 0; i < pair_count(phi); i++) {
            SharedInput *input = find_input(rw, &inputs, phi, i);
            if (input)
                input->readers++;
        }
    }
    bool shared = false;
    for (const Inst *phi = last; phi && op_of(phi) == PHI; phi = phi->prev) {
        for (size_t i = 0; i < pair_count(phi); i++) {
            SharedInput *input = find_input(rw, &inputs, phi, i);
            if (!input || input->readers < 2)
                continue;
            if (input->copy.kind == OPERAND_NONE)
                input->copy = copy_through_vgpr(rw, value_of(pair_value(phi, i)));
            rewrite_edit(rw, phi)->src[2 * i] = input->copy;
            shared = true;
        }
    }
    return shared;
}

/* ---- Tuples ---- */

/* One part of an AGPR tuple. An inline constant is written straight to an AGPR. An SGPR gets there
 * only through a VGPR, which all its places share. */
static Operand part_for_agprs(Rewrite *rw, const Inst *copy, const Inst *sequence,
                              const Inst *draft, size_t index)
{
    Operand part = value_of(pair_value(sequence, index)), constant = origin_of(part);
    if (operand_halves(part) == 2 && is_immediate(constant) &&
        is_inline_constant(rw->target, TYPE_B32, constant.value))
        return rewrite_insert_before(rw, copy, DRAFT(rw, V_ACCVGPR_WRITE_B32, constant));
    if (!is_sgpr(part))
        return part;
    for (size_t i = 0; i < index; i++)
        if (same_value(pair_value(sequence, i), part))
            return pair_value(draft, i);
    Operand vgpr = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, operand_halves(part)));
    return rewrite_insert_before(rw, copy, draft_move(rw, vgpr, part));
}

/* t = sequence x, y; a = copy t  ==>  a = sequence x, y, with `a` in AGPRs */
static bool assemble_in_agprs(Rewrite *rw, const Inst *def, const Use *use)
{
    const Inst *copy = use->user;
    if (!is_agpr(copy->dst[0]) || !inst_is_move(copy) || !def_of(copy->dst[0]) ||
        use->operand->sub.halves)
        return false;
    /* The tuple may come through a copy into VGPRs. */
    bool is_copied = op_of(def) == COPY && !def->src[0].sub.halves;
    const Inst *sequence = is_copied ? def_of(def->src[0]) : def;
    if (!sequence || op_of(sequence) != REG_SEQUENCE)
        return false;
    Inst *draft = draft_generic(rw, REG_SEQUENCE, copy->dst[0], sequence->src, sequence->src_count);
    for (size_t i = 0; i < pair_count(sequence); i++)
        draft->src[2 * i] = part_for_agprs(rw, copy, sequence, draft, i);
    return rewrite_replace(rw, copy, draft);
}

/* t = sequence (copy a), (copy b); store t  ==>  t = sequence a, b, in AGPRs; store t */
static bool store_from_agprs(Rewrite *rw, const Inst *sequence)
{
    Operand tuple = sequence->dst[0];
    if (!target_has(rw->target, FEATURE_GFX90A) || !def_of(tuple) || !is_vgpr(tuple) ||
        !agpr_class_like(rw, tuple))
        return false;
    for (unsigned i = 0; i < pair_count(sequence); i++)
        if (agpr_behind(sequence, i).kind == OPERAND_NONE)
            return false;
    if (tuple.reg->use_count != 1 || !is_stored_data(tuple.reg->uses))
        return refuse(rw, sequence, "%s is not used only as the data of a store",
                      name_of(rw, tuple));
    Inst *draft = rewrite_edit(rw, sequence);
    for (size_t i = 0; i < pair_count(sequence); i++)
        draft->src[2 * i] = agpr_behind(sequence, i);
    rewrite_set_class(rw, tuple.reg, agpr_class_like(rw, tuple));
    return true;
}

/* v = load; a = copy v  ==>  b = load, in AGPRs; a = copy b */
static bool load_into_agprs(Rewrite *rw, const Inst *load)
{
    if (!target_has(rw->target, FEATURE_GFX90A) || load->dst_count != 1)
        return false;
    Operand loaded = load->dst[0];
    if (!def_of(loaded) || !is_vgpr(loaded) || !agpr_class_like(rw, loaded) || !loaded.reg->uses)
        return false;
    const Inst *other = NULL;
    bool reaches_agpr = false;
    FOR_EACH_USE (use, loaded.reg) {
        Op op = op_of(use->user);
        if ((op == COPY || op == REG_SEQUENCE) && is_agpr(use->user->dst[0]))
            reaches_agpr = true;
        else
            other = use->user;
    }
    if (!reaches_agpr)
        return false;
    if (other)
        return refuse(rw, other, "%s is also used by %s", name_of(rw, loaded), mention(rw, other));
    /* A D16 load is tied to the register whose other half it keeps. */
    if (memory_op_of(load)->d16 || memory_op_of(load)->format == FORMAT_IMAGE)
        return refuse(rw, load, "%s may have a source that shares its result's register",
                      mention(rw, load));
    rewrite_set_class(rw, loaded.reg, agpr_class_like(rw, loaded));
    return true;
}

static const Rule rules[] = {
    {"phi-to-agprs", "a PHI of copies from AGPRs moves to AGPRs", .at_inst = phi_to_agprs,
     .ops = OPS(PHI)},
    {"share-phi-input", "on gfx908, PHIs that read one AGPR share its trip through a VGPR",
     .at_inst = share_phi_input, .ops = OPS(PHI)},
    {"store-from-agprs", "a tuple of copies from AGPRs is stored from AGPRs",
     .at_inst = store_from_agprs, .ops = OPS(REG_SEQUENCE)},
    {"load-into-agprs", "a load that is only copied to AGPRs loads into them",
     .at_inst = load_into_agprs, .traits = TRAIT_LOAD},
    {"assemble-in-agprs", "a tuple that is copied to AGPRs is assembled there",
     .at_use = assemble_in_agprs, .ops = OPS(COPY, REG_SEQUENCE), .users = OPS(COPY)},
};

const RuleSet fold_agpr_rules = RULE_SET(rules);
