/* Bit fields: shorter ways to put a permutation together. */
#include "passes/combine/chain.h"
#include "passes/combine/combine.h"
#include "passes/combine/permutation.h"

/* Whether a source is a field of another register: a shift or a mask of it, by a constant. */
static bool is_field(Operand source)
{
    const Inst *def = def_of(source);
    if (!def || !has_trait(def, TRAIT_VALU))
        return false;
    Step step = sole_step(def);
    return (step == STEP_AND || step_shifts(step)) &&
           (is_immediate(def->src[0]) || is_immediate(def->src[1]));
}

/* For an anchor that reads only constants and fields, none of which it has to itself. */
static bool refuse_shared_field(Rewrite *rw, const Inst *inst)
{
    const Reg *shared = NULL;
    FOR_EACH_SOURCE (source, inst) {
        if (is_immediate(*source))
            continue;
        if (!is_field(*source))
            return false;
        shared = source->reg;
    }
    if (shared)
        require_sole_user(rw, shared, inst);
    return false;
}

/* False unless the anchor, and some instruction that it alone uses, make a permutation. */
static bool take_apart(Rewrite *rw, const Inst *inst, unsigned most_groups, DemandedBits *demand,
                       BitPermutation *permutation)
{
    bool has_inner = false;
    FOR_EACH_SOURCE (source, inst)
        has_inner |= permutation_may_enter(*source);
    if (!has_inner)
        return op_of(inst) != REG_SEQUENCE && refuse_shared_field(rw, inst);
    if (!def_of(inst->dst[0]) || operand_halves(inst->dst[0]) != 2 || !is_vgpr(inst->dst[0]))
        return false;
    demanded_bits_of(inst->dst[0].reg, demand);
    /* A half that is put beside zeros takes two moves, though no instruction shows them. */
    return permutation_of_anchor(rw, demand->bits, most_groups, permutation) &&
           permutation->count &&
           (permutation->freed || (op_of(inst) == REG_SEQUENCE && permutation->count == 1));
}

static bool replace_within_demand(Rewrite *rw, Inst *draft, const DemandedBits *demand)
{
    return replace_if_cheaper(rw, rw->anchor, draft) && release_undemanded(rw, demand);
}

/* ---- One group ---- */

static uint32_t bits_of_right_shift(const BitGroup *group)
{
    return UINT32_MAX >> group->rotation;
}

/* Of the masks that would do, an inline constant if there is one. */
static Operand mask_of(const Rewrite *rw, const BitGroup *group)
{
    uint32_t widest = group->mask | group->spare;
    return immediate32(is_inline_word(rw->target, widest) ? widest : group->mask);
}

/* The group as a register, or as one shift or mask of it. */
static bool as_leaf(const Rewrite *rw, const BitGroup *group, Leaf *leaf)
{
    if (!group->rotation)
        *leaf = (Leaf){group_fits(group, UINT32_MAX) ? STEP_NONE : STEP_AND, group->source,
                       mask_of(rw, group)};
    else if (group_fits(group, bits_of_right_shift(group)))
        *leaf = (Leaf){STEP_SHR, group->source, immediate(group->rotation)};
    else if (group_fits(group, ~bits_of_right_shift(group)))
        *leaf = (Leaf){STEP_SHL, group->source, immediate(32 - group->rotation)};
    else
        return false;
    return true;
}

static Inst *draft_sdwa(Rewrite *rw, Op op, Operand constant, Operand source, Selection sel)
{
    source.sel = (uint8_t)sel;
    Inst *draft = DRAFT(rw, op, constant, source);
    draft_set_form(rw, draft, op, ENCODING_SDWA);
    return draft;
}

/* SDWA reads a byte or a word, which an AND can then trim or a shift can move left. */
static Inst *draft_selected(Rewrite *rw, const BitGroup *group)
{
    if (!target_has(rw->target, FEATURE_SDWA))
        return NULL;
    for (Selection sel = SEL_BYTE_0; sel < SEL_COUNT; sel++) {
        uint32_t field = (uint32_t)low_mask(selection_width(sel));
        unsigned left = (selection_offset(sel) - group->rotation) & 31;
        if (!left && !(group->mask & ~field))
            return draft_sdwa(rw, V_AND_B32, mask_of(rw, group), group->source, sel);
        if (left && group_fits(group, field << left))
            return draft_sdwa(rw, V_LSHLREV_B32, immediate(left), group->source, sel);
    }
    return NULL;
}

/* One instruction for a group that is no leaf. NULL if there is none. */
static Inst *draft_extract(Rewrite *rw, const BitGroup *group)
{
    Operand x = group->source, rotation = immediate(group->rotation);
    unsigned width = bit_length(group->mask);
    if (group->rotation + width <= 32 && group_fits(group, (uint32_t)low_mask(width)))
        return DRAFT(rw, V_BFE_U32, x, rotation, immediate(width));
    if (group_fits(group, UINT32_MAX))
        return DRAFT(rw, V_ALIGNBIT_B32, x, x, rotation);
    return draft_selected(rw, group);
}

static bool replace_with_group(Rewrite *rw, const BitGroup *group, const DemandedBits *demand)
{
    Leaf leaf;
    if (!as_leaf(rw, group, &leaf)) {
        Inst *extract = draft_extract(rw, group);
        if (!extract)
            return refuse(rw, NULL, "no one instruction gives bits %#x of %s, rotated by %u",
                          group->mask, name_of(rw, group->source), group->rotation);
        return replace_within_demand(rw, extract, demand);
    }
    if (!leaf.step)
        return replace_with_value(rw, rw->anchor, leaf.a) && release_undemanded(rw, demand);
    return replace_within_demand(rw, draft_step(rw, leaf.step, leaf.a, leaf.b), demand);
}

/* (x << 8) >> 24  ==>  bfe x, 16, 8
 * (x >> 8) & 0xfc  ==>  and x:BYTE_1, 0xfc
 * and so for any shifts, masks and packing that leave one field of one register. */
static bool extract_field(Rewrite *rw, const Inst *inst)
{
    DemandedBits demand;
    BitPermutation permutation;
    return take_apart(rw, inst, 1, &demand, &permutation) && !permutation.ones &&
           replace_with_group(rw, &permutation.groups[0], &demand);
}

/* ---- Several groups ---- */

/* ALIGNBIT or BFI, for two groups that meet edge to edge. */
static Inst *draft_splice(Rewrite *rw, const BitPermutation *permutation)
{
    if (permutation->count != 2 || permutation->ones ||
        permutation->groups[0].rotation != permutation->groups[1].rotation)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        const BitGroup *low = &permutation->groups[i], *high = &permutation->groups[!i];
        uint32_t bits =
            low->rotation ? bits_of_right_shift(low) : low->mask | ~(high->mask | high->spare);
        if (!group_fits(low, bits) || !group_fits(high, ~bits))
            continue;
        if (low->rotation)
            return DRAFT(rw, V_ALIGNBIT_B32, high->source, low->source, immediate(low->rotation));
        if (bits < ~bits ||
            (is_inline_word(rw->target, bits) && !is_inline_word(rw->target, ~bits)))
            return DRAFT(rw, V_BFI_B32, immediate32(bits), low->source, high->source);
        return DRAFT(rw, V_BFI_B32, immediate32(~bits), high->source, low->source);
    }
    return NULL;
}

/* The group as a leaf. Returns the instruction, if one is needed, whose result is the leaf's a. */
static Inst *draft_leaf(Rewrite *rw, const BitGroup *group, Leaf *leaf)
{
    if (as_leaf(rw, group, leaf))
        return NULL;
    Inst *extract = draft_extract(rw, group);
    *leaf = (Leaf){0};
    if (extract && extract->form.encoding != ENCODING_SDWA)
        return extract;

    Operand x = group->source;
    *leaf = (Leaf){.step = STEP_AND, .b = mask_of(rw, group)};
    if (!(group->mask & ~bits_of_right_shift(group)))
        return draft_step(rw, STEP_SHR, x, immediate(group->rotation));
    if (!(group->mask & bits_of_right_shift(group)))
        return draft_step(rw, STEP_SHL, x, immediate(32 - group->rotation));
    return DRAFT(rw, V_ALIGNBIT_B32, x, x, immediate(group->rotation));
}

/* The selector's choice for one byte of the result, adding to `sources` if need be. -1 if the byte
 * is not a whole byte of one of two registers, or of a constant that PERM can make. */
static int choose_byte(const BitPermutation *permutation, unsigned shift, Operand sources[2])
{
    uint32_t byte = 0xffU << shift;
    if (permutation->ones & byte)
        return (permutation->ones & byte) == byte ? PERM_ONES : -1;
    int choice = PERM_ZERO;
    for (const BitGroup *group = permutation->groups;
         group < permutation->groups + permutation->count; group++) {
        if (!(group->mask & byte))
            continue;
        unsigned which = sources[0].kind && !same_value(sources[0], group->source);
        if (choice != PERM_ZERO || group->rotation % 8 || (byte & ~(group->mask | group->spare)) ||
            (sources[which].kind && !same_value(sources[which], group->source)))
            return -1;
        sources[which] = group->source;
        choice = (int)(4 * which + (shift + group->rotation) % 32 / 8);
    }
    return choice;
}

static Inst *draft_permute(Rewrite *rw, const BitPermutation *permutation)
{
    Operand sources[2] = {{0}};
    uint32_t selector = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int choice = choose_byte(permutation, shift, sources);
        if (choice < 0)
            return NULL;
        selector |= (uint32_t)choice << shift;
    }
    Operand high = sources[sources[1].kind != OPERAND_NONE];
    if (!high.kind || !form_exists(rw->target, form_for(rw->target, V_PERM_B32, ENCODING_E64)))
        return NULL;
    return DRAFT(rw, V_PERM_B32, high, sources[0], immediate32(selector));
}

/* The OR of the groups, each made directly from its register. NULL if that takes over `most`
 * instructions. */
static Inst *draft_group_by_group(Rewrite *rw, const BitPermutation *permutation, unsigned most)
{
    Chain chain = {.joint = STEP_OR, .count = permutation->count};
    Inst *first[MAX_GROUPS];
    unsigned length = 0;
    for (unsigned i = 0; i < permutation->count; i++) {
        first[i] = draft_leaf(rw, &permutation->groups[i], &chain.leaves[i]);
        length += first[i] != NULL;
    }
    if (permutation->ones)
        chain.leaves[chain.count++] = (Leaf){.a = immediate32(permutation->ones)};
    if (length + chain_length(rw, &chain) > most)
        return NULL;
    for (unsigned i = 0; i < permutation->count; i++)
        if (first[i])
            chain.leaves[i].a = insert_at_anchor(rw, first[i]);
    return draft_chain(rw, &chain);
}

static bool refuse_overlap(Rewrite *rw, const BitPermutation *permutation)
{
    const BitGroup *a = &permutation->groups[0], *b = &permutation->groups[1];
    if (permutation->count != 2 || !a->rotation || !b->rotation || !(a->mask & b->mask))
        return false;
    return refuse(rw, NULL, "the fields of %s and %s overlap in bits %#x", name_of(rw, a->source),
                  name_of(rw, b->source), a->mask & b->mask);
}

/* x << 8 | y >> 24  ==>  alignbit x, y, 24
 * x & m | y & ~m  ==>  bfi m, x, y
 * whole bytes of x and y  ==>  perm y, x, selector
 * and otherwise the same fields, from fewer shifts and masks. */
static bool merge_fields(Rewrite *rw, const Inst *inst)
{
    DemandedBits demand;
    BitPermutation permutation;
    if (!take_apart(rw, inst, MAX_GROUPS, &demand, &permutation))
        return false;
    if (permutation.count == 1 && !permutation.ones)
        return replace_with_group(rw, &permutation.groups[0], &demand);

    /* Any one instruction is better than PERM, whose selector takes a literal or a move. */
    Inst *draft = draft_splice(rw, &permutation);
    if (!draft)
        draft = draft_group_by_group(rw, &permutation, 1);
    if (!draft)
        draft = draft_permute(rw, &permutation);
    if (!draft)
        draft = draft_group_by_group(rw, &permutation, permutation.freed);
    return draft ? replace_within_demand(rw, draft, &demand) : refuse_overlap(rw, &permutation);
}

static const Rule rules[] = {
    {"extract-field",
     "make one shift, mask, BFE or SDWA instruction of several that move one field",
     .at_inst = extract_field,
     .ops = OPS(V_AND_B32, V_LSHLREV_B32, V_LSHRREV_B32, V_ASHRREV_I32, V_BFE_U32, V_BFE_I32,
                V_LSHLREV_B16, V_LSHRREV_B16)},
    {"merge-fields", "put fields together with ALIGNBIT, BFI, PERM, or fewer shifts and masks",
     .at_inst = merge_fields,
     .ops = OPS(V_OR_B32, V_OR3_B32, V_AND_OR_B32, V_LSHL_OR_B32, V_PERM_B32, REG_SEQUENCE)},
};

const RuleSet field_rules = RULE_SET(rules);
