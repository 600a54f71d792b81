/* Bit fields: shorter ways to put a mosaic together. */
#include "passes/combine/chain.h"
#include "passes/combine/combine.h"
#include "passes/combine/mosaic.h"

/* Whether a source is a field of another register: a shift or a mask of it, by a constant. */
static bool is_field(Operand source)
{
    const Inst *def = def_of(source);
    if (!def || !has_trait(def, TRAIT_VALU))
        return false;
    Step step = sole_step(op_of(def));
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

/* False unless the anchor, and some instruction that it alone uses, make a mosaic. */
static bool take_apart(Rewrite *rw, const Inst *inst, unsigned most_tiles, Demand *demand,
                       Mosaic *mosaic)
{
    bool has_inner = false;
    FOR_EACH_SOURCE (source, inst)
        has_inner |= mosaic_may_enter(*source);
    if (!has_inner)
        return op_of(inst) != REG_SEQUENCE && refuse_shared_field(rw, inst);
    if (!def_of(inst->dst[0]) || operand_halves(inst->dst[0]) != 2 || !is_vgpr(inst->dst[0]))
        return false;
    demanded_bits_of(inst->dst[0].reg, demand);
    return mosaic_of_anchor(rw, demand->bits, most_tiles, mosaic) && mosaic->count && mosaic->freed;
}

static bool replace_within_demand(Rewrite *rw, Inst *draft, const Demand *demand)
{
    return replace_if_cheaper(rw, rw->anchor, draft) && release_undemanded(rw, demand);
}

/* ---- One tile ---- */

static uint32_t bits_of_right_shift(const Tile *tile)
{
    return UINT32_MAX >> tile->rotation;
}

/* Of the masks that would do, an inline constant if there is one. */
static Operand mask_of(const Rewrite *rw, const Tile *tile)
{
    uint32_t widest = tile->mask | tile->spare;
    return immediate32(is_inline_word(rw->target, widest) ? widest : tile->mask);
}

/* The tile as a register, or as one shift or mask of it. */
static bool as_term(const Rewrite *rw, const Tile *tile, Term *term)
{
    if (!tile->rotation)
        *term = (Term){tile_fits(tile, UINT32_MAX) ? STEP_NONE : STEP_AND, tile->source,
                       mask_of(rw, tile)};
    else if (tile_fits(tile, bits_of_right_shift(tile)))
        *term = (Term){STEP_SHR, tile->source, immediate(tile->rotation)};
    else if (tile_fits(tile, ~bits_of_right_shift(tile)))
        *term = (Term){STEP_SHL, tile->source, immediate(32 - tile->rotation)};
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
static Inst *draft_selected(Rewrite *rw, const Tile *tile)
{
    if (!target_has(rw->target, FEATURE_SDWA))
        return NULL;
    for (Selection sel = SEL_BYTE_0; sel < SEL_COUNT; sel++) {
        uint32_t field = (uint32_t)low_mask(selection_width(sel));
        unsigned left = (selection_offset(sel) - tile->rotation) & 31;
        if (!left && !(tile->mask & ~field))
            return draft_sdwa(rw, V_AND_B32, mask_of(rw, tile), tile->source, sel);
        if (left && tile_fits(tile, field << left))
            return draft_sdwa(rw, V_LSHLREV_B32, immediate(left), tile->source, sel);
    }
    return NULL;
}

/* One instruction for a tile that is no term. NULL if there is none. */
static Inst *draft_extract(Rewrite *rw, const Tile *tile)
{
    Operand x = tile->source, rotation = immediate(tile->rotation);
    unsigned width = bit_length(tile->mask);
    if (tile->rotation + width <= 32 && tile_fits(tile, (uint32_t)low_mask(width)))
        return DRAFT(rw, V_BFE_U32, x, rotation, immediate(width));
    if (tile_fits(tile, UINT32_MAX))
        return DRAFT(rw, V_ALIGNBIT_B32, x, x, rotation);
    return draft_selected(rw, tile);
}

static bool replace_with_tile(Rewrite *rw, const Tile *tile, const Demand *demand)
{
    Term term;
    if (!as_term(rw, tile, &term)) {
        Inst *extract = draft_extract(rw, tile);
        if (!extract)
            return refuse(rw, NULL, "no one instruction gives bits %#x of %s, rotated by %u",
                          tile->mask, name_of(rw, tile->source), tile->rotation);
        return replace_within_demand(rw, extract, demand);
    }
    if (!term.step)
        return replace_with_value(rw, rw->anchor, term.a) && release_undemanded(rw, demand);
    return replace_within_demand(rw, draft_step(rw, term.step, term.a, term.b), demand);
}

/* (x << 8) >> 24  ==>  bfe x, 16, 8
 * (x >> 8) & 0xfc  ==>  and x:BYTE_1, 0xfc
 * and so for any shifts, masks and packing that leave one field of one register. */
static bool extract_field(Rewrite *rw, const Inst *inst)
{
    Demand demand;
    Mosaic mosaic;
    return take_apart(rw, inst, 1, &demand, &mosaic) && !mosaic.ones &&
           replace_with_tile(rw, &mosaic.tiles[0], &demand);
}

/* ---- Several tiles ---- */

/* ALIGNBIT or BFI, for two tiles that meet edge to edge. */
static Inst *draft_splice(Rewrite *rw, const Mosaic *mosaic)
{
    if (mosaic->count != 2 || mosaic->ones ||
        mosaic->tiles[0].rotation != mosaic->tiles[1].rotation)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        const Tile *low = &mosaic->tiles[i], *high = &mosaic->tiles[!i];
        uint32_t bits =
            low->rotation ? bits_of_right_shift(low) : low->mask | ~(high->mask | high->spare);
        if (!tile_fits(low, bits) || !tile_fits(high, ~bits))
            continue;
        if (low->rotation)
            return DRAFT(rw, V_ALIGNBIT_B32, high->source, low->source, immediate(low->rotation));
        if (bits < ~bits || is_inline_word(rw->target, bits))
            return DRAFT(rw, V_BFI_B32, immediate32(bits), low->source, high->source);
        return DRAFT(rw, V_BFI_B32, immediate32(~bits), high->source, low->source);
    }
    return NULL;
}

/* The tile as a term. Returns the instruction, if one is needed, whose result is the term's a. */
static Inst *draft_term(Rewrite *rw, const Tile *tile, Term *term)
{
    if (as_term(rw, tile, term))
        return NULL;
    Inst *extract = draft_extract(rw, tile);
    *term = (Term){0};
    if (extract && extract->form.encoding != ENCODING_SDWA)
        return extract;

    Operand x = tile->source;
    *term = (Term){.step = STEP_AND, .b = mask_of(rw, tile)};
    if (!(tile->mask & ~bits_of_right_shift(tile)))
        return draft_step(rw, STEP_SHR, x, immediate(tile->rotation));
    if (!(tile->mask & bits_of_right_shift(tile)))
        return draft_step(rw, STEP_SHL, x, immediate(32 - tile->rotation));
    return DRAFT(rw, V_ALIGNBIT_B32, x, x, immediate(tile->rotation));
}

/* The selector's choice for one byte of the result, adding to `sources` if need be. -1 if the byte
 * is not a whole byte of one of two registers, or of a constant that PERM can make. */
static int choose_byte(const Mosaic *mosaic, unsigned shift, Operand sources[2])
{
    uint32_t byte = 0xffU << shift;
    if (mosaic->ones & byte)
        return (mosaic->ones & byte) == byte ? PERM_ONES : -1;
    int choice = PERM_ZERO;
    for (const Tile *tile = mosaic->tiles; tile < mosaic->tiles + mosaic->count; tile++) {
        if (!(tile->mask & byte))
            continue;
        unsigned which = sources[0].kind && !same_value(sources[0], tile->source);
        if (choice != PERM_ZERO || tile->rotation % 8 || (byte & ~(tile->mask | tile->spare)) ||
            (sources[which].kind && !same_value(sources[which], tile->source)))
            return -1;
        sources[which] = tile->source;
        choice = (int)(4 * which + (shift + tile->rotation) % 32 / 8);
    }
    return choice;
}

static Inst *draft_permute(Rewrite *rw, const Mosaic *mosaic)
{
    Operand sources[2] = {{0}};
    uint32_t selector = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int choice = choose_byte(mosaic, shift, sources);
        if (choice < 0)
            return NULL;
        selector |= (uint32_t)choice << shift;
    }
    Operand high = sources[sources[1].kind != OPERAND_NONE];
    if (!high.kind || !form_exists(rw->target, form_for(rw->target, V_PERM_B32, ENCODING_E64)))
        return NULL;
    return DRAFT(rw, V_PERM_B32, high, sources[0], immediate32(selector));
}

/* The OR of the tiles, each made directly from its register. NULL if that takes over `most`
 * instructions. */
static Inst *draft_tile_by_tile(Rewrite *rw, const Mosaic *mosaic, unsigned most)
{
    Chain chain = {.joint = STEP_OR, .count = mosaic->count};
    Inst *first[MAX_TILES];
    unsigned length = 0;
    for (unsigned i = 0; i < mosaic->count; i++) {
        first[i] = draft_term(rw, &mosaic->tiles[i], &chain.terms[i]);
        length += first[i] != NULL;
    }
    if (mosaic->ones)
        chain.terms[chain.count++] = (Term){.a = immediate32(mosaic->ones)};
    if (length + chain_length(rw, &chain) > most)
        return NULL;
    for (unsigned i = 0; i < mosaic->count; i++)
        if (first[i])
            chain.terms[i].a = insert_at_anchor(rw, first[i]);
    return draft_chain(rw, &chain);
}

static bool refuse_overlap(Rewrite *rw, const Mosaic *mosaic)
{
    const Tile *a = &mosaic->tiles[0], *b = &mosaic->tiles[1];
    if (mosaic->count != 2 || !a->rotation || !b->rotation || !(a->mask & b->mask))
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
    Demand demand;
    Mosaic mosaic;
    if (!take_apart(rw, inst, MAX_TILES, &demand, &mosaic))
        return false;
    if (mosaic.count == 1 && !mosaic.ones)
        return replace_with_tile(rw, &mosaic.tiles[0], &demand);

    /* Any one instruction is better than PERM, whose selector takes a literal or a move. */
    Inst *draft = draft_splice(rw, &mosaic);
    if (!draft)
        draft = draft_tile_by_tile(rw, &mosaic, 1);
    if (!draft)
        draft = draft_permute(rw, &mosaic);
    if (!draft)
        draft = draft_tile_by_tile(rw, &mosaic, mosaic.freed);
    return draft ? replace_within_demand(rw, draft, &demand) : refuse_overlap(rw, &mosaic);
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
