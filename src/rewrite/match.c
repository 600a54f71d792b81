#include "rewrite/match.h"

#include "rewrite/conditions.h"

bool look_through(Rewrite *rw, const Inst *def)
{
    if (inst_depends_on_mode(def) && !require_same_mode(rw, def, rw->anchor))
        return false;
    FOR_EACH_SOURCE (source, def)
        if (!require_stable(rw, def, *source))
            return false;
    VECTOR_PUSH(rw->arena, rw->matched, ((MatchedDef){def, .is_recomputed = true}));
    return true;
}

const Inst *match_def(Rewrite *rw, Operand source, Op op)
{
    const Inst *def = def_of(source);
    if (!def || op_of(def) != op || has_modifiers(source) || source.sub.halves)
        return NULL;
    if (!def->dst_count || !same_value(def->dst[0], source) || !inst_is_plain(def))
        return NULL;
    return look_through(rw, def) ? def : NULL;
}

const Inst *match_writer(Rewrite *rw, Operand source)
{
    const Inst *def = def_of(source);
    if (def)
        VECTOR_PUSH(rw->arena, rw->matched, ((MatchedDef){def, .is_recomputed = false}));
    return def;
}

static void match_copies_of_word(Rewrite *rw, Operand word)
{
    for (unsigned i = 0; i < LONGEST_CHAIN && is_vector_register(word); i++) {
        Operand from = copied_from(word);
        if (from.kind != OPERAND_NONE)
            match_writer(rw, word);
        word = from;
    }
}

/* Each word of a tuple may have come its own way. */
Operand match_origin(Rewrite *rw, Operand source)
{
    unsigned halves = operand_halves(source);
    for (uint8_t offset = 0; offset < halves; offset += 2)
        match_copies_of_word(rw, halves > 2 ? operand_part(source, (Subreg){offset, 2}) : source);
    return origin_of(source);
}

bool equal_sources(Rewrite *rw, Operand a, Operand b)
{
    if (a.modifiers != b.modifiers || a.sel != b.sel || !is_stable(a) || !is_stable(b) ||
        !same_value(origin_of(a), origin_of(b)))
        return false;
    return same_value(a, b) || same_value(match_origin(rw, a), match_origin(rw, b));
}

bool match_number(Operand source, Type type, uint64_t *value)
{
    uint32_t word;
    if (lane_bits(type) == 64)
        return match_constant64(source, value);
    if (!match_constant(source, &word))
        return false;
    *value = word & low_mask(lane_bits(type));
    return true;
}
