/* Brings two halves that are computed apart into one register. */
#include "passes/pack/pack.h"

Operand emit(Rewrite *rw, Inst *draft)
{
    return rewrite_insert_before(rw, rw->anchor, draft);
}

const Inst *sole_producer(const Rewrite *rw, Subword half)
{
    const Inst *def = def_of(half.word);
    if (!def || half.is_shared || half.offset || half.width != 16 || half.word.sub.halves ||
        def->block != rw->anchor->block || !has_trait(def, TRAIT_VALU) ||
        has_trait(def, TRAIT_CROSS_LANE | TRAIT_GENERIC) || def->extra_count || def->omod)
        return NULL;
    return same_value(def->dst[0], half.word) && !has_modifiers(def->dst[0]) ? def : NULL;
}

static bool is_constant(Pair pair)
{
    return is_immediate(pair.half[0].word) && is_immediate(pair.half[1].word);
}

static bool is_in_one_word(Pair pair)
{
    return operand_halves(pair.half[0].word) == 2 &&
           same_value(pair.half[0].word, pair.half[1].word);
}

static bool is_in_order(Pair pair)
{
    return is_in_one_word(pair) && !subword_is_high(pair.half[0]) && subword_is_high(pair.half[1]);
}

static bool has_half_register(Pair pair)
{
    return operand_halves(pair.half[0].word) == 1 || operand_halves(pair.half[1].word) == 1;
}

/* The producer of the high half, if SDWA lets it write that half beside the low one. Else NULL. */
static const Inst *writer_in_place(const Rewrite *rw, Pair pair)
{
    Subword low = pair.half[0], high = pair.half[1];
    high.offset -= high.offset % 16;
    high.width = 16;
    const Inst *def = sole_producer(rw, high);
    if (!def || subword_is_high(low) || low.is_shared || !is_vgpr(low.word) ||
        low.word.sub.halves || def->dst_count > 1 || def->src_count > 2 ||
        !form_exists(rw->target, (Form){def->form.op, ENCODING_SDWA, def->form.variant}))
        return NULL;
    /* Any other source may need a move. */
    FOR_EACH_SOURCE (source, def)
        if (!is_vgpr(origin_of(*source)) || !def_of(*source))
            return NULL;
    return def;
}

int cost_to_gather_in_order(const Rewrite *rw, Pair pair)
{
    if (is_constant(pair) || is_in_order(pair))
        return 0;
    if (!has_half_register(pair))
        return !writer_in_place(rw, pair);
    /* A 16-bit register is made in its place, unless something else has a claim on it. */
    int moves = 0;
    for (const Subword *half = pair.half; half < pair.half + 2; half++) {
        if (!is_vgpr(half->word) || !target_has(rw->target, FEATURE_TRUE16))
            return IMPOSSIBLE;
        moves += operand_halves(half->word) != 1 || half->is_shared;
    }
    return moves > 0;
}

int cost_to_gather(const Rewrite *rw, Pair pair)
{
    return is_in_one_word(pair) ? 0 : cost_to_gather_in_order(rw, pair);
}

Inst *draft_in_place(Rewrite *rw, Pair pair)
{
    const Inst *writer = writer_in_place(rw, pair);
    if (!writer || !look_through(rw, writer))
        return NULL;
    Inst *draft = draft_op(rw, op_of(writer), writer->src, writer->src_count);
    draft->form.encoding = ENCODING_SDWA;
    draft->flags = writer->flags & INST_NOFPEXCEPT;
    draft->clamp = writer->clamp;
    draft->dst[0].sel = SEL_WORD_1;
    draft->unused = UNUSED_PRESERVE;
    Operand kept = pair.half[0].word;
    kept.tied_def = 1;
    draft_add_extra(rw, draft, kept);
    return draft;
}

Operand gather_in_order(Rewrite *rw, Pair pair)
{
    Subword low = pair.half[0], high = pair.half[1];
    if (is_constant(pair))
        return constant_pair((uint32_t)low.word.value, (uint32_t)high.word.value);
    if (is_in_order(pair))
        return low.word;
    if (has_half_register(pair)) {
        Operand parts[] = {half_register(low), subreg_index(LO16), half_register(high),
                           subreg_index((Subreg){1, 1})};
        Operand word = rewrite_new_register(rw, class_for(rw->target, BANK_VGPR, 2));
        return emit(rw, draft_generic(rw, REG_SEQUENCE, word, parts, COUNT_OF(parts)));
    }
    Inst *in_place = draft_in_place(rw, pair);
    if (in_place)
        return emit(rw, in_place);
    Operand selector = constant_pair(subword_is_high(low) ? 0x0302 : 0x0100,
                                     subword_is_high(high) ? 0x0706 : 0x0504);
    return emit(rw, DRAFT(rw, V_PERM_B32, high.word, low.word, selector));
}

Operand gather(Rewrite *rw, Pair pair)
{
    if (!is_in_one_word(pair))
        return as_packed(gather_in_order(rw, pair));
    Operand word = pair.half[0].word;
    word.modifiers = (subword_is_high(pair.half[0]) ? MODIFIER_OP_SEL : 0) |
                     (subword_is_high(pair.half[1]) ? MODIFIER_OP_SEL_HI : 0);
    return word;
}
