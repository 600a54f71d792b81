/* Puts a computation's modifiers, selections and promises around the meaning in its row. */
#include "isa/meaning/vocabulary.h"
#include "isa/term/softfloat.h"

#include <assert.h>

/* Unknown functions that are no operation's. */
enum { NEGATED_INTEGER = OP_COUNT, MODIFIED_PAIR };

static const Signature *signature_in(const Expansion *expansion)
{
    return &operations[expansion->computation->form.op].signature;
}

static Expr unknown_of(uint64_t function, Expr x, uint64_t setting)
{
    return uninterpreted(function, x.width, x, like(x, setting), like(x, 0));
}

/* ---- Sources ---- */

/* How a source's modifiers are to be read. */
typedef enum Reading { READ_WHOLE, READ_HALVES, READ_MIXED } Reading;

static Reading reading_of(Form form)
{
    unsigned fields = form_layout(form).fields;
    return fields & FIELD_NEG ? READ_HALVES : fields & FIELD_OP_SEL_HI ? READ_MIXED : READ_WHOLE;
}

static unsigned source_width(const Signature *signature, unsigned index)
{
    return signature->src_slot[index] == SLOT_SIMM16 ? 16 : lane_bits(signature->src[index]);
}

static Expr source_register(const Expansion *expansion, Expr in, unsigned index)
{
    Access access = expansion->computation->src[index];
    unsigned width = source_width(signature_in(expansion), index);
    bool selects = access.sel != SEL_DWORD || access.modifiers & MODIFIER_OP_SEL;
    return input(in, width == 16 && selects ? 32 : width, index);
}

/* abs, then neg. They act on the sign bit alone, so they apply to a select's sources too. */
static Expr abs_and_neg(Expr x, unsigned modifiers)
{
    x = modifiers & MODIFIER_ABS ? float_absolute(x) : x;
    return modifiers & MODIFIER_NEG ? float_negate(x) : x;
}

static Expr read_whole(Expr x, Access access, unsigned width)
{
    if (access.sel != SEL_DWORD)
        x = resize(access.modifiers & MODIFIER_SEXT ? SIGNED : UNSIGNED,
                   field(x, selection_offset(access.sel), selection_width(access.sel)), 32);
    bool is_high = width == 16 && access.modifiers & MODIFIER_OP_SEL;
    return abs_and_neg(field(x, is_high ? 16 : 0, width), access.modifiers);
}

/* op_sel_hi says that it is a half, to be converted. */
static Expr read_mixed(Expr x, Access access)
{
    if (!(access.modifiers & MODIFIER_OP_SEL_HI))
        return read_whole(x, access, 32);
    Expr half = read_whole(x, access, 16);
    if (form_mixed_type(computation_of(x)->form) == TYPE_BF16)
        return concat(half, like(half, 0));
    return fp_convert(ROUND_NEAREST_EVEN, flush_input(half), 32);
}

/* The manuals define neg only for floats. On an integer it is no sign flip, nor anything known. */
static Expr negated(Expr x, Type type, unsigned how)
{
    if (!how)
        return x;
    return type_is_float(type) ? float_negate(x) : unknown_of(NEGATED_INTEGER, x, how);
}

static Expr read_halves(Expr x, unsigned modifiers, Type type)
{
    if (!type_is_packed(type))
        return type_is_float(type) ? abs_and_neg(x, modifiers)
                                   : negated(x, type, modifiers & (MODIFIER_NEG | MODIFIER_NEG_HI));
    Expr halves[] = {low_bits(x, x.width / 2U), high_half(x)};
    Expr low = halves[(modifiers & MODIFIER_OP_SEL) != 0];
    Expr high = halves[(modifiers & MODIFIER_OP_SEL_HI) != 0];
    return concat(negated(high, type, (modifiers & MODIFIER_NEG_HI) != 0),
                  negated(low, type, (modifiers & MODIFIER_NEG) != 0));
}

/* What the operation sees of a source. */
static Expr read_source(const Expansion *expansion, Reading reading, unsigned index)
{
    const Signature *signature = signature_in(expansion);
    Access access = expansion->computation->src[index];
    Expr x = expansion->registers[index];
    if (reading == READ_HALVES)
        return read_halves(x, access.modifiers, signature->src[index]);
    return reading == READ_MIXED ? read_mixed(x, access)
                                 : read_whole(x, access, source_width(signature, index));
}

/* ---- Promises ---- */

static Expr undefined_if(Expr condition, Expr x)
{
    return undefine(x, sext(condition, x.width));
}

/* Whether it is one float in a format that the primitives have. */
static bool is_one_float(Type type, Expr x)
{
    return type_is_float(type) && type != TYPE_BF16 && type != TYPE_PK_BF16 &&
           (!type_is_packed(type) || x.width < lane_bits(type));
}

static Expr assume_no_nans(const Signature *signature, const Expr sources[], Expr result)
{
    Expr has_nan =
        is_one_float(signature->dst[0], result) ? fp_is(FLOAT_NAN, result) : constant(result, 1, 0);
    for (unsigned i = 0; i < signature->src_count; i++)
        if (is_one_float(signature->src[i], sources[i]))
            has_nan = or(has_nan, fp_is(FLOAT_NAN, sources[i]));
    return undefined_if(has_nan, result);
}

static Expr assume_no_signed_zero(Expr result)
{
    Expr sign = like(result, float_sign(result.width));
    return undefine(result, choose(fp_is(FLOAT_ZERO, result), sign, like(result, 0)));
}

/* llc leaves the flag on what it fuses an OR into, where it no longer says which OR it is about. */
static Expr assume_disjoint(const Expr sources[], Expr result)
{
    const Node *node = &result.builder->nodes[result.id];
    if (node->primitive != PRIM_OR || node->args[0] != sources[0].id ||
        node->args[1] != sources[1].id)
        return result;
    return undefined_if(nonzero(and(sources[0], sources[1])), result);
}

/* ---- Results ---- */

/* The result, or one half of it, after omod and clamp. */
static Expr compute(Expansion *expansion, const Expr sources[MAX_SOURCES], Expr exec)
{
    const Computation *computation = expansion->computation;
    const Signature *signature = signature_in(expansion);
    Expr result = meaning_in_row(computation->form.op, sources[0], sources[1], sources[2], exec);
    assert(result.width == expansion->width);

    if (computation->promises & PROMISE_DISJOINT)
        result = assume_disjoint(sources, result);
    if (computation->promises & PROMISE_NO_NANS)
        result = assume_no_nans(signature, sources, result);
    if (is_one_float(signature->dst[0], result)) {
        result = float_omod(result, computation->omod);
        result = computation->clamp ? float_clamp(result) : result;
        bool ignores_sign = computation->promises & PROMISE_NO_SIGNED_ZEROS;
        return ignores_sign ? assume_no_signed_zero(result) : result;
    }
    /* The manuals do not say what these do to two floats that are converted into one register, and
     * the primitives have no bf16. */
    unsigned setting = 2U * computation->omod + computation->clamp;
    bool is_pair =
        result.width == 32 && signature->src_count == 2 && type_is_float(signature->src[1]);
    return setting && (is_pair || signature->dst[0] == TYPE_PK_BF16)
               ? unknown_of(MODIFIED_PAIR, result, setting)
               : result;
}

static Expr compute_by_halves(Expansion *expansion, const Expr sources[MAX_SOURCES], Expr exec)
{
    Expr halves[2];
    expansion->width /= 2;
    for (unsigned high = 0; high < 2; high++) {
        Expr parts[MAX_SOURCES];
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            parts[i] = sources[i].id ? field(sources[i], high * expansion->width, expansion->width)
                                     : sources[i];
        expansion->is_high_half = high;
        halves[high] = compute(expansion, parts, exec);
    }
    return concat(halves[1], halves[0]);
}

/* What a register held before, which SSA form cannot name. It is never zero, so that a mask of it
 * always shows. */
static Expr junk_beside(Expr half)
{
    return undefine(or(mul(half, like(half, 0x9e37)), like(half, 1)), like(half, UINT64_MAX));
}

/* `rest` with `part` at `offset`. */
static Expr inserted(Expr rest, Expr part, unsigned offset)
{
    unsigned end = offset + part.width;
    part = offset ? concat(part, low_bits(rest, offset)) : part;
    return end < rest.width ? concat(field(rest, end, rest.width - end), part) : part;
}

static Expr write_selection(const Computation *computation, Expr result)
{
    unsigned offset = selection_offset(computation->dst.sel);
    Expr part = zext(result, selection_width(computation->dst.sel));
    if (computation->unused == UNUSED_PRESERVE)
        return inserted(old_value(result, 32), part, offset);
    return resize(computation->unused == UNUSED_SEXT ? SIGNED : UNSIGNED,
                  inserted(constant(result, offset + part.width, 0), part, offset), 32);
}

/* The register after `result` is written to it. */
static Expr write_result(const Computation *computation, Expr result)
{
    if (computation->dst.sel != SEL_DWORD)
        return write_selection(computation, result);
    if (result.width != 16)
        return result;
    if (computation->dst.modifiers & MODIFIER_OP_SEL)
        return concat(result, junk_beside(result));
    Target target = {.generation = computation->generation};
    return form_high_half(&target, computation->form) == HIGH_HALF_ZEROED
               ? zext(result, 32)
               : concat(junk_beside(result), result);
}

/* Where DPP writes nothing, a register keeps its old value and a compare gives 0. The manuals do
 * not say what becomes of a carry. */
static void mask_dpp_results(Expansion *expansion, Expr writes)
{
    Expr *results = expansion->results, kept = like(results[0], 0);
    Form form = expansion->computation->form;
    if (operations[form.op].traits & TRAIT_TIED)
        kept = write_result(expansion->computation, expansion->registers[2]);
    else if (form_layout(form).fields & FIELD_OLD)
        kept = old_value(kept, kept.width);
    results[0] = choose(writes, results[0], kept);
    if (results[1].id)
        results[1] = undefined_if(not(writes), results[1]);
}

/* ---- Terms ---- */

SELDOM const Term *meaning_expand(const Computation *computation, Arena *arena)
{
    Expansion expansion;
    Expr none = term_begin(&expansion.builder);
    Expr *sources = expansion.sources, *results = expansion.results;
    const Operation *row = &operations[computation->form.op];
    const Signature *signature = &row->signature;
    expansion.computation = computation;
    expansion.width = lane_bits(signature->dst[0]);
    expansion.is_high_half = false;
    results[1] = results[RESULT_EXEC] = none;

    unsigned exec_width = row->traits & TRAIT_SALU ? expansion.width : computation->wave_size;
    Expr exec = input(none, exec_width, INPUT_EXEC);
    bool is_dpp = form_is_dpp(computation->form);
    Reading reading = reading_of(computation->form);
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        bool exists = i < signature->src_count;
        Expr own = exists ? source_register(&expansion, none, i) : none;
        expansion.registers[i] = is_dpp && !i ? dpp_source(own, exec) : own;
        sources[i] = exists ? read_source(&expansion, reading, i) : none;
    }

    Expr result = type_is_packed(signature->dst[0]) && type_is_packed(signature->src[0])
                      ? compute_by_halves(&expansion, sources, exec)
                      : compute(&expansion, sources, exec);
    results[0] = write_result(computation, result);
    results[1] = signature->dst_count < 2 ? none : results[1].id ? results[1] : nonzero(result);
    if (is_dpp)
        mask_dpp_results(&expansion, dpp_writes(exec));
    const Term *term = term_finish(&expansion.builder, results, arena);
    assert(term);
    return term;
}

Computation computation_plain(const Target *target, FpMode mode, Form form)
{
    Computation computation = {.form = form,
                               .generation = (uint8_t)target->generation,
                               .wave_size = (uint8_t)target_wave_size(target),
                               .mode = mode};
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (type_is_packed(operations[form.op].signature.src[i]))
            computation.src[i].modifiers = MODIFIER_OP_SEL_HI;
    return computation;
}

Bits meaning_fold(const Term *term, const uint64_t sources[MAX_SOURCES])
{
    if (term->inputs >> MAX_SOURCES || term_has(term, PRIM_LANE) ||
        term_has(term, PRIM_READ_LANE) || term_has(term, PRIM_UNKNOWN))
        return (Bits){0, UINT64_MAX};
    return term_evaluate_lane(term, 0, (Bits[]){{sources[0], 0}, {sources[1], 0}, {sources[2], 0}});
}

uint64_t meaning_of_immediate(Type type, int64_t immediate)
{
    uint64_t low = (uint32_t)immediate;
    if (lane_bits(type) < 64 && type != TYPE_MASK)
        return low;
    /* Both halves of a packed pair read a 32-bit constant. */
    bool is_word = fits_signed(immediate, 32) || fits_unsigned(immediate, 32);
    return type_is_packed(type) && is_word ? low << 32 | low : (uint64_t)immediate;
}
