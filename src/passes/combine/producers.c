#include "passes/combine/producers.h"

bool is_plain_ssa(const Inst *inst)
{
    if (!inst->dst_count || !is_virtual(inst->dst[0]) || inst->dst[0].reg->def != inst)
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (is_physical(*source) || (is_virtual(*source) && !source->reg->def))
            return false;
    return inst_is_plain(inst);
}

bool require_plain_ssa(Rewrite *rw, const Inst *inst)
{
    if (is_plain_ssa(inst))
        return true;
    return refuse(rw, inst, "%s %s", mention(rw, inst),
                  inst->clamp           ? "clamps its result"
                  : inst_is_plain(inst) ? "names a register that is physical or has several defs"
                                        : "has a modifier, a selection or an extra operand");
}

const Inst *producer_of(Rewrite *rw, Operand source)
{
    const Inst *def = original_def(source);
    return def ? match_producer(rw, source, op_of(def)) : NULL;
}

const Inst *match_producer(Rewrite *rw, Operand source, Op op)
{
    const Inst *def = original_def(source);
    if (!def || op_of(def) != op || has_modifiers(source))
        return NULL;
    return match_def(rw, def == def_of(source) ? source : origin_of(source), op);
}

Operand before_copy(Rewrite *rw, Operand source)
{
    Operand origin = origin_of(source);
    const Inst *copy = def_of(origin);
    if (!copy || op_of(copy) != COPY || is_sgpr(origin) || !is_sgpr(copied_from(origin)) ||
        !look_through(rw, copy))
        return origin;
    return origin_of(copied_from(origin));
}

bool match_formula(const Inst *inst, Formula *formula)
{
    return formula_of(inst, formula) && formula->width == 32 && is_plain_ssa(inst);
}

static const Inst *match_step(Rewrite *rw, Operand source, Step step, Operand *a, Operand *b)
{
    const Inst *def = original_def(source);
    Formula formula;
    if (!def || sole_step(def) != step || !formula_of(def, &formula) || formula.width != 32 ||
        !match_producer(rw, source, op_of(def)))
        return NULL;
    *a = value_of(*formula.a);
    *b = value_of(*formula.b);
    return def;
}

const Inst *match_step_by(Rewrite *rw, Operand source, Step step, Operand *a, uint32_t *k)
{
    Operand b;
    const Inst *def = match_step(rw, source, step, a, &b);
    if (!def || match_constant(b, k))
        return def;
    if (!step_commutes(step) || !match_constant(*a, k))
        return NULL;
    *a = b;
    return def;
}

bool order_sources(Rewrite *rw, const Inst *inst, Operand second, Operand sides[2])
{
    bool is_second = equal_sources(rw, inst->src[1], second);
    sides[0] = value_of(inst->src[!is_second]);
    sides[1] = value_of(inst->src[is_second]);
    return is_second || equal_sources(rw, inst->src[0], second);
}

bool as_select(const Inst *inst, Select *select)
{
    if (op_of(inst) != V_CNDMASK_B32 || !is_plain_ssa(inst))
        return false;
    *select = (Select){{value_of(inst->src[0]), value_of(inst->src[1])}, value_of(inst->src[2])};
    return true;
}

bool match_select(Rewrite *rw, Operand source, Select *select)
{
    const Inst *def = match_producer(rw, source, V_CNDMASK_B32);
    return def && as_select(def, select);
}

bool match_constant_select(Rewrite *rw, Operand source, uint32_t way[2], Operand *mask)
{
    const Inst *def = def_of(source);
    Select select;
    if (!def || op_of(def) != V_CNDMASK_B32 || !match_constant(def->src[0], &way[0]) ||
        !match_constant(def->src[1], &way[1]) || !match_select(rw, source, &select))
        return false;
    *mask = select.mask;
    return true;
}
