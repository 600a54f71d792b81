/* Loads and PHIs that repeat one just before them, as merging ifs leaves them. */
#include "passes/combine/combine.h"

#include "ir/memory.h"

enum { MAX_LOADS_APART = 24, MAX_PHIS_APART = 4 };

static bool is_plain_load(const Inst *inst)
{
    return memory_op_of(inst)->kind == ACCESS_LOAD && has_memory_layout(inst) &&
           inst->dst_count == 1 && def_of(inst->dst[0]) && inst_is_pure(inst) && !inst->writes &&
           !(inst->reads & ~STATE_EXEC);
}

static bool load_alike(const Inst *a, const Inst *b)
{
    if (op_of(a) != UNMODELLED || a->src_count != b->src_count)
        return false;
    for (unsigned i = 0; i < a->src_count; i++)
        if (!same_source(a->src[i], b->src[i]) || !is_stable(a->src[i]))
            return false;
    return text_equal(inst_name(a), inst_name(b)) && is_plain_load(a);
}

/* a = load p; b = load p  ==>  b is a */
static bool repeated_load(Rewrite *rw, const Inst *inst)
{
    if (!inst->use_count || inst->uses[0].operand->reg->use_count == 1 || !is_plain_load(inst))
        return false;
    ScanBudget budget = scan_budget(MAX_LOADS_APART);
    for (const Inst *before = inst->prev; before && scan_step(&budget, before);
         before = before->prev) {
        if (load_alike(before, inst))
            return replace_with_value(rw, inst, before->dst[0]);
        if (!inst_is_pure(before) && !has_trait(before, TRAIT_DEBUG))
            break;
    }
    return false;
}

/* A load's result may be an AGPR, so each PHI has a copy of its own. */
static Operand merged_value(const Inst *phi, size_t index)
{
    Operand origin = origin_of(pair_value(phi, index)), from = copied_from(origin);
    Operand constant = vector_move_constant(def_of(origin));
    return is_immediate(constant) ? constant : is_vector_register(from) ? from : origin;
}

static bool merge_alike(const Inst *a, const Inst *b)
{
    if (a->dst[0].reg->class != b->dst[0].reg->class || pair_count(a) != 2)
        return false;
    for (size_t i = 0; i < 2; i++)
        if (phi_block(a, i) != phi_block(b, i) || !is_stable(pair_value(a, i)) ||
            !same_value(merged_value(a, i), merged_value(b, i)))
            return false;
    return true;
}

/* a = phi x, y; b = phi x, y  ==>  b is a */
static bool repeated_phi(Rewrite *rw, const Inst *phi)
{
    const Inst *before = phi->prev;
    if (!def_of(phi->dst[0]) || !is_vector_register(phi->dst[0]) || pair_count(phi) != 2)
        return false;
    for (unsigned i = 0; before && op_of(before) == PHI && i < MAX_PHIS_APART;
         i++, before = before->prev) {
        if (!def_of(before->dst[0]) || !merge_alike(before, phi))
            continue;
        /* The inputs that stay must have been written for all the lanes of those that go. */
        for (size_t j = 0; j < 2; j++) {
            match_writer(rw, pair_value(before, j));
            match_origin(rw, pair_value(before, j));
        }
        return replace_with_value(rw, phi, before->dst[0]);
    }
    return false;
}

static const Rule rules[] = {
    {"repeated-load", "load once what is loaded twice, with no store or barrier between",
     .at_inst = repeated_load, .traits = TRAIT_LOAD},
    {"repeated-phi", "keep one of two PHIs that merge the same values", .at_inst = repeated_phi,
     .ops = OPS(PHI)},
};

const RuleSet repeat_rules = RULE_SET(rules);
