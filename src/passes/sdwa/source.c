/* Source selections: an extract goes into all of its users, or into none.
 *
 *     t = x >> 16; r = add t, y  ==>  r = add_sdwa x:WORD_1, y
 *
 * The extract is left for dead-mi-elimination. */
#include "passes/sdwa/sdwa.h"

/* The operands that read an extract's result. */
typedef VECTOR(const Use *) Readers;

/* ---- Finding the readers ---- */

static bool is_accumulator(const Use *use)
{
    return has_trait(use->user, TRAIT_TIED) && source_index(use) == 2;
}

static bool add_reader(Rewrite *rw, Readers *readers, const Use *use, Subreg part)
{
    if (!has_sdwa_form(rw, use->user) || !subreg_equal(use->operand->sub, part))
        return refuse(rw, use->user, "%s is used by %s, which has no SDWA form",
                      name_of(rw, *use->operand), mention(rw, use->user));
    VECTOR_PUSH(rw->drafts, *readers, use);
    return true;
}

/* Adds those who read the part of a REG_SEQUENCE that this use fills. */
static bool add_readers_of_part(Rewrite *rw, Readers *readers, const Use *filler)
{
    const Inst *sequence = filler->user;
    if (!def_of(sequence->dst[0]) || filler->operand->sub.halves ||
        filler->operand >= sequence->extra)
        return add_reader(rw, readers, filler, WHOLE_REGISTER);
    Subreg part = sequence_place(sequence, source_index(filler) / 2);
    FOR_EACH_USE (use, sequence->dst[0].reg) {
        if (subreg_overlap(operand_extent(*use->operand), part) &&
            !add_reader(rw, readers, use, part))
            return false;
    }
    return true;
}

static bool find_readers(Rewrite *rw, const Inst *extract, Readers *readers)
{
    FOR_EACH_USE (use, extract->dst[0].reg) {
        if (op_of(use->user) == REG_SEQUENCE ? !add_readers_of_part(rw, readers, use)
                                             : !add_reader(rw, readers, use, WHOLE_REGISTER))
            return false;
    }
    return true;
}

/* ---- Making one of them select ---- */

/* The selection with which a source reads what it read before, but from the extract's own source.
 * One that gives all four bytes comes first; failing that, a 16-bit source needs only two. */
static bool choose_selection(const Rewrite *rw, const Use *use, Bytes extracted, Choice *choice)
{
    Type type = type_of_source(use->user, source_index(use));
    Choice before = {use->operand->sel, use->operand->modifiers & MODIFIER_SEXT};
    Bytes wanted = bytes_then(extracted, bytes_read(before));
    if (choose_read(wanted, ALL_BYTES, choice) && !(choice->is_signed && type_is_float(type)))
        return true;
    return choose_read(wanted, type_bits(rw->target, type) == 16 ? LOW_HALF_BYTES : ALL_BYTES,
                       choice);
}

static bool select_in_source(Rewrite *rw, const Use *use, ByteMove extract)
{
    Choice choice;
    if (!choose_selection(rw, use, extract.bytes, &choice))
        return refuse(rw, use->user, "no selection of %s gives the bits that %s reads",
                      name_of(rw, extract.from), mention(rw, use->user));
    Inst *draft = edit_as_sdwa(rw, use->user);
    if (!draft)
        return false;
    Operand *source = &draft->src[source_index(use)];
    *source = with_value(*source, extract.from);
    source->sel = (uint8_t)choice.sel;
    source->modifiers &= (uint8_t)~MODIFIER_SEXT;
    source->modifiers |= choice.is_signed ? MODIFIER_SEXT : 0;
    return true;
}

/* A preserved operand has no selection, but needs none if the extract only clears what the result
 * overwrites. */
static bool select_in_preserved(Rewrite *rw, const Use *use, ByteMove extract)
{
    if (!bytes_keep(extract.bytes, ALL_BYTES & ~selection_bytes(use->user->dst[0].sel)))
        return refuse(rw, use->user, "%s preserves bytes that the extract changes",
                      mention(rw, use->user));
    Operand *preserved = inst_preserved(rewrite_edit(rw, use->user));
    *preserved = with_value(*preserved, extract.from);
    return true;
}

static bool select_in_reader(Rewrite *rw, const Use *use, ByteMove extract)
{
    const Inst *user = use->user;
    if (use->operand == inst_preserved(user))
        return select_in_preserved(rw, use, extract);
    if (source_index(use) < 2 && source_index(use) < user->src_count)
        return select_in_source(rw, use, extract);
    return refuse(rw, user, "%s is %s of %s, and takes no selection", name_of(rw, *use->operand),
                  is_accumulator(use) ? "the accumulator" : "an implicit operand",
                  mention(rw, user));
}

static bool select_in_readers(Rewrite *rw, Readers readers, ByteMove extract)
{
    for (uint32_t i = 0; i < readers.count; i++)
        if (!select_in_reader(rw, readers.items[i], extract))
            return false;
    for (uint32_t i = 0; i < readers.count; i++)
        if (!move_scalar_sources(rw, readers.items[i]->user))
            return false;
    return readers.count;
}

/* ---- Rules ---- */

/* Two users must not each count on having VCC to itself. */
static bool require_one_claim_on_vcc(Rewrite *rw, Readers readers)
{
    for (uint32_t i = 0; readers.count > 1 && i < readers.count; i++) {
        const Inst *user = readers.items[i]->user;
        if (vcc_need_of(user) != NEEDS_NO_VCC)
            return refuse(rw, user, "%s moves to VCC only for an extract with no other use",
                          mention(rw, user));
    }
    return true;
}

enum { THROUGH_SEQUENCE = CARRY_NEEDS_VCC + 1 };

/* The user that asks the most names the rule. */
static unsigned case_of(const Inst *extract)
{
    unsigned most = NEEDS_NO_VCC;
    FOR_EACH_USE (use, extract->dst[0].reg) {
        unsigned asked =
            op_of(use->user) == REG_SEQUENCE ? THROUGH_SEQUENCE : (unsigned)vcc_need_of(use->user);
        most = asked > most ? asked : most;
    }
    return most;
}

static bool extract_into_users(Rewrite *rw, const Inst *inst)
{
    ByteMove extract;
    Readers readers = {0};
    if (!match_extract(inst, &extract))
        return refuse_odd_field(rw, inst);
    if (!rewrite_choose_case(rw, case_of(inst)) || !require_sdwa(rw) ||
        !find_readers(rw, inst, &readers))
        return false;
    if (readers.count == 1 && !require_saves_instruction(rw, inst, readers.items[0]->user))
        return false;
    return require_one_claim_on_vcc(rw, readers) && select_in_readers(rw, readers, extract);
}

/* SDWA has no modifiers for an accumulator, so an XOR flips its sign. llc just drops the neg. */
static void negate_accumulator_first(Rewrite *rw, const Inst *mac)
{
    Operand *accumulator = &rewrite_edit(rw, mac)->src[2];
    if (accumulator->modifiers != MODIFIER_NEG)
        return;
    uint32_t sign = 1U << (type_bits(rw->target, type_of_source(mac, 2)) - 1);
    Inst *flip = DRAFT(rw, V_XOR_B32, immediate32(sign), value_of(*accumulator));
    draft_set_form(rw, flip, V_XOR_B32, ENCODING_E32);
    *accumulator = rewrite_insert_before(rw, mac, flip);
}

/* llc converts the other uses of an extract that is also an accumulator, though it then stays. */
static bool extract_beside_accumulator(Rewrite *rw, const Inst *inst)
{
    ByteMove extract;
    Readers readers = {0};
    if (!def_of(inst->dst[0]) || case_of(inst) != NEEDS_NO_VCC)
        return false;
    FOR_EACH_USE (use, inst->dst[0].reg) {
        if (!has_sdwa_form(rw, use->user))
            return false;
        if (is_accumulator(use))
            negate_accumulator_first(rw, use->user);
        else
            VECTOR_PUSH(rw->drafts, readers, use);
    }
    return readers.count < inst->dst[0].reg->use_count && match_extract(inst, &extract) &&
           select_in_readers(rw, readers, extract);
}

static const Rule rules[] = {
    {"extract-into-users", "a byte or word extract becomes a source selection in all its users",
     .at_inst = extract_into_users, .ops = EXTRACTS, .case_id = NEEDS_NO_VCC},
    {"extract-into-select", "the same, in a select whose condition moves to VCC",
     .at_inst = extract_into_users, .ops = EXTRACTS, .case_id = CONDITION_NEEDS_VCC,
     .llc_vcc_scan = LLC_SELECT_SCAN},
    {"extract-into-carry", "the same, in an add or subtract whose carry moves to VCC",
     .at_inst = extract_into_users, .ops = EXTRACTS, .case_id = CARRY_NEEDS_VCC,
     .llc_vcc_scan = LLC_CARRY_SCAN},
    {"extract-through-sequence", "the same, in users that read it as part of a REG_SEQUENCE",
     .at_inst = extract_into_users, .ops = EXTRACTS, .case_id = THROUGH_SEQUENCE,
     .scope = RULE_NOT_IN_LLC},
    {"extract-beside-accumulator", "the same, though a MAC still needs the extract",
     .at_inst = extract_beside_accumulator, .ops = EXTRACTS, .scope = RULE_LLC_HABIT},
};

const RuleSet sdwa_source_rules = RULE_SET(rules);
