/* Mends what llc's own passes would misread once ours have taken reads of a register away. */
#include "passes/passes.h"
#include "rewrite/rewrite.h"

/* The instructions through which llc follows single halves. */
static bool only_passes_halves_on(const Inst *def)
{
    return def && (op_is_among(op_of(def), OPS(PHI, REG_SEQUENCE, INSERT_SUBREG, EXTRACT_SUBREG)) ||
                   (op_of(def) == COPY && is_virtual(def->src[0])));
}

/* sequence x, lo16, ...  ==>  sequence x.lo16, lo16, ...
 * Instruction selection puts a whole VGPR in a 16-bit place, and means its low half. llc's
 * detect-dead-lanes takes it to read the high half, and drops the low one if nothing else reads it.
 */
static bool name_low_half(Rewrite *rw, const Inst *sequence)
{
    for (size_t i = 0; i < pair_count(sequence); i++) {
        Operand value = pair_value(sequence, i);
        if (sequence_place(sequence, i).halves == 1 && operand_halves(value) == 2 &&
            is_vgpr(value) && only_passes_halves_on(def_of(value)))
            rewrite_edit(rw, sequence)->src[2 * i] = operand_part(value, LO16);
    }
    return rewrite_staged(rw, sequence);
}

static const Rule rules[] = {
    {"name-low-half", "a whole VGPR in a 16-bit place of a REG_SEQUENCE becomes its low half",
     .at_inst = name_low_half, .ops = OPS(REG_SEQUENCE), .scope = RULE_NOT_IN_LLC},
};

const RuleSet repair_rules = RULE_SET(rules);
