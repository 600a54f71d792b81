/* Follows each bit of the anchor's result back to the register that it comes from. */
#include "passes/combine/mosaic.h"

/* NOLINTBEGIN(misc-no-recursion): MAX_LEVELS bounds it */

enum { MAX_LEVELS = 5 };

typedef struct Gathering {
    Rewrite *rw;
    unsigned most_tiles;
    Mosaic *mosaic;
} Gathering;

/* How a value gets into the anchor's result: rotate_right(value, rotation) & mask. */
typedef struct Route {
    unsigned rotation;
    uint32_t mask;
    unsigned level;
} Route;

static Route masked(Route route, uint32_t mask)
{
    route.mask &= rotate_right(mask, route.rotation);
    return route;
}

static Route shifted_right(Route route, unsigned amount)
{
    route = masked(route, UINT32_MAX >> amount);
    route.rotation = (route.rotation + amount) & 31;
    return route;
}

static Route shifted_left(Route route, unsigned amount)
{
    route = masked(route, UINT32_MAX << amount);
    route.rotation = (route.rotation - amount) & 31;
    return route;
}

static bool needs_any(Route route, uint32_t bits)
{
    return masked(route, bits).mask;
}

static bool gather(const Gathering *g, Operand source, Route route);

/* A signed field is an unsigned one where the copies of its sign are unused or zero. `extender`
 * is the instruction that makes those copies, if any. */
static bool gather_field(const Gathering *g, Operand source, Route route, unsigned offset,
                         unsigned width, const Inst *extender)
{
    uint32_t field = (uint32_t)low_mask(width);
    if (!width || offset + width > 32)
        return false;
    if (extender && needs_any(route, ~field) &&
        !(known_of(g->rw, source).zeros >> (offset + width - 1) & 1))
        return extender != g->rw->anchor &&
               refuse(g->rw, extender, "the sign that %s extends is read",
                      mention(g->rw, extender));
    return gather(g, source, shifted_right(masked(route, field), offset));
}

static bool gather_step(const Gathering *g, const Inst *inst, const Formula *formula, Route route)
{
    Operand a = *formula->a, b = *formula->b;
    unsigned width = formula->width;
    uint32_t k;
    switch (formula->first) {
    case STEP_AND:
        if (match_constant(a, &k))
            return gather(g, b, masked(route, k));
        return match_constant(b, &k) && gather(g, a, masked(route, k));
    case STEP_SHL:
        return match_constant(b, &k) && gather(g, a, shifted_left(route, k % width));
    case STEP_SHR:
    case STEP_SAR:
        return match_constant(b, &k) && gather_field(g, a, route, k % width, width - k % width,
                                                     formula->first == STEP_SAR ? inst : NULL);
    case STEP_OR:
        return gather(g, a, route) && gather(g, b, route);
    default:
        return false;
    }
}

static bool gather_formula(const Gathering *g, const Inst *inst, const Formula *formula,
                           Route route)
{
    Rewrite *rw = g->rw;
    if (formula->width == 16) {
        if (needs_any(route, 0xffff0000) &&
            form_high_half(rw->target, inst->form) != HIGH_HALF_ZEROED)
            return refuse(rw, inst, "the high half of %s is read, and this GPU does not zero it",
                          name_of(rw, inst->dst[0]));
        route = masked(route, 0xffff);
    }
    if (formula->c && (formula->second != STEP_OR || !gather(g, *formula->c, route)))
        return false;
    return gather_step(g, inst, formula, route);
}

/* Each byte of the selector names one of the eight bytes of src[0]:src[1], or zero. */
static bool gather_permute(const Gathering *g, const Inst *inst, uint32_t selector, Route route)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned choice = selector >> shift & 0xff;
        if (choice != PERM_ZERO &&
            (choice >= 8 || !gather_field(g, inst->src[choice < 4], shifted_left(route, shift),
                                          8 * (choice % 4), 8, NULL)))
            return false;
    }
    return true;
}

static bool gather_halves(const Gathering *g, const Inst *sequence, Route route)
{
    for (size_t i = 0; i < pair_count(sequence); i++) {
        Route half = shifted_left(route, sequence_place(sequence, i).offset ? 16 : 0);
        if (sequence_place(sequence, i).halves != 1 ||
            !gather(g, pair_value(sequence, i), masked(half, 0xffff)))
            return false;
    }
    return true;
}

static bool gather_instruction(const Gathering *g, const Inst *inst, Route route)
{
    const Operand *src = inst->src;
    Formula formula;
    uint32_t j, k;
    if (formula_of(inst, &formula))
        return gather_formula(g, inst, &formula, route);
    switch (op_of(inst)) {
    case COPY:
        return gather(g, src[0], operand_halves(src[0]) == 1 ? masked(route, 0xffff) : route);
    case REG_SEQUENCE:
        return gather_halves(g, inst, route);
    case V_BFE_U32:
    case V_BFE_I32:
        return match_constant(src[1], &j) && match_constant(src[2], &k) &&
               gather_field(g, src[0], route, j & 31, k & 31,
                            op_of(inst) == V_BFE_I32 ? inst : NULL);
    case V_BFI_B32:
        return match_constant(src[0], &k) && gather(g, src[1], masked(route, k)) &&
               gather(g, src[2], masked(route, ~k));
    case V_ALIGNBIT_B32:
        return !has_modifiers(inst->dst[0]) && !inst->clamp && match_constant(src[2], &k) &&
               (k & 31) && gather(g, src[1], shifted_right(route, k & 31)) &&
               gather(g, src[0], shifted_left(route, 32 - (k & 31)));
    case V_PERM_B32:
        return match_constant(src[2], &k) && gather_permute(g, inst, k, route);
    default:
        return false;
    }
}

bool mosaic_may_enter(Operand source)
{
    static const bool movers[OP_COUNT] = {
        [V_AND_B32] = true,     [V_OR_B32] = true,       [V_OR3_B32] = true,
        [V_AND_OR_B32] = true,  [V_LSHL_OR_B32] = true,  [V_LSHLREV_B32] = true,
        [V_LSHRREV_B32] = true, [V_ASHRREV_I32] = true,  [V_LSHL_B32] = true,
        [V_LSHR_B32] = true,    [V_BFE_U32] = true,      [V_BFE_I32] = true,
        [V_BFI_B32] = true,     [V_ALIGNBIT_B32] = true, [V_PERM_B32] = true,
        [V_AND_B16] = true,     [V_OR_B16] = true,       [V_LSHLREV_B16] = true,
        [V_LSHRREV_B16] = true,
    };
    const Inst *inst = def_of(source);
    if (!inst || source.reg->use_count > 1)
        return false;
    if (op_of(inst) == COPY)
        return inst_is_move(inst);
    return op_of(inst) == REG_SEQUENCE ? operand_halves(inst->dst[0]) == 2 : movers[op_of(inst)];
}

static bool has_defined_sources(const Inst *inst)
{
    FOR_EACH_SOURCE (source, inst)
        if (is_register(*source) && !def_of(*source))
            return false;
    return true;
}

/* Leaves the mosaic as it was if it fails. */
static bool gather_def(const Gathering *g, Operand source, Route route)
{
    const Inst *def = def_of(source);
    if (source.sub.halves || route.level++ == MAX_LEVELS || !mosaic_may_enter(source) ||
        !has_defined_sources(def))
        return false;
    Mosaic before = *g->mosaic;
    g->mosaic->freed += op_of(def) != COPY;
    if (gather_instruction(g, def, route) && look_through(g->rw, def))
        return true;
    *g->mosaic = before;
    return false;
}

static bool add_tile(const Gathering *g, Operand source, Route route, uint32_t zeros)
{
    Mosaic *mosaic = g->mosaic;
    if (operand_halves(source) != 2 || !(is_vgpr(source) || is_sgpr(source)))
        return false;
    for (Tile *tile = mosaic->tiles; tile < mosaic->tiles + mosaic->count; tile++) {
        if (tile->rotation == route.rotation && same_value(tile->source, source)) {
            tile->mask |= route.mask;
            return true;
        }
    }
    if (mosaic->count == g->most_tiles)
        return false;
    mosaic->tiles[mosaic->count++] =
        (Tile){source, route.rotation, route.mask, rotate_right(zeros, route.rotation)};
    return true;
}

static bool gather(const Gathering *g, Operand source, Route route)
{
    if (source.modifiers || (!def_of(source) && !is_immediate(source)))
        return false;
    if (source.sel != SEL_DWORD)
        return gather_field(g, value_of(source), route, selection_offset(source.sel),
                            selection_width(source.sel), NULL);
    if (source.sub.halves == 1 && source.reg->class->halves > 1) {
        Subreg word = {(uint8_t)(source.sub.offset & ~1), 2};
        Operand whole = operand_part(virtual_register(source.reg), word);
        return gather_field(g, whole, route, source.sub.offset % 2 * 16U, 16, NULL);
    }

    Known known = known_of(g->rw, source);
    route = masked(route, ~known.zeros);
    if (!needs_any(route, ~known.ones)) {
        g->mosaic->ones |= route.mask;
        return true;
    }
    if (op_of(def_of(source)) == IMPLICIT_DEF)
        return true;
    return gather_def(g, source, route) || add_tile(g, value_of(source), route, known.zeros);
}

bool mosaic_of_anchor(Rewrite *rw, uint32_t demanded, unsigned most_tiles, Mosaic *mosaic)
{
    mosaic->ones = mosaic->count = mosaic->freed = 0;
    if (!gather_instruction(&(Gathering){rw, most_tiles, mosaic}, rw->anchor,
                            (Route){.mask = demanded}))
        return false;
    for (unsigned i = 0; i < mosaic->count; i++)
        mosaic->tiles[i].spare |= ~demanded | mosaic->ones;
    return true;
}
/* NOLINTEND(misc-no-recursion) */
