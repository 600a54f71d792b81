/* Draws instructions from the operation table. The legality check is the only judge of what may be
 * drawn, so whatever it allows turns up sooner or later. */
#include "builder.h"

#include "check/legal.h"

/* The parser numbers instructions from 0, in order. */
static Inst *inst_with_id(const Function *function, uint32_t id)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->id == id)
                return inst;
    return NULL;
}

bool is_inventable(Op op)
{
    const Operation *operation = &operations[op];
    return operation->traits & (TRAIT_VALU | TRAIT_SALU) && operation->signature.dst_count &&
           !(operation->traits & (TRAIT_GENERIC | TRAIT_EFFECTS | TRAIT_TERMINATOR)) &&
           !(operation->reads & ~(STATE_EXEC | STATE_MODE)) && !operation->writes;
}

static Op op_of_a_model(Builder *b)
{
    const Function *model = models_pick(b->models, b->random)->function;
    const Inst *inst = inst_with_id(model, random_below(b->random, model->inst_ids));
    return inst ? op_of(inst) : UNMODELLED;
}

Op random_op(Builder *b)
{
    bool from_table = chance(b->random, 35);
    for (;;) {
        Op op = from_table ? (Op)random_below(b->random, OP_COUNT) : op_of_a_model(b);
        if (is_inventable(op))
            return op;
        from_table |= chance(b->random, 5);
    }
}

static uint8_t random_selection(Builder *b)
{
    return chance(b->random, 35) ? SEL_DWORD : (uint8_t)random_below(b->random, SEL_COUNT);
}

/* One modifier or selection of any kind, whether or not the instruction can have it. */
static void change_a_modifier(Builder *b, Inst *draft)
{
    static const Modifier modifiers[] = {MODIFIER_NEG,      MODIFIER_NEG,    MODIFIER_ABS,
                                         MODIFIER_SEXT,     MODIFIER_NEG_HI, MODIFIER_OP_SEL,
                                         MODIFIER_OP_SEL_HI};
    Operand *source = &draft->src[random_below(b->random, draft->src_count)];
    switch (random_below(b->random, draft->form.encoding == ENCODING_SDWA ? 16 : 10)) {
    case 0:
    case 1:
        draft->clamp = !draft->clamp;
        break;
    case 2:
        draft->omod = (uint8_t)random_below(b->random, OMOD_DIV_2 + 1);
        break;
    case 3:
        draft->dst[0].modifiers ^= MODIFIER_OP_SEL;
        break;
    case 10:
    case 11:
        draft->dst[0].sel = random_selection(b);
        break;
    case 12:
        if (draft->unused != UNUSED_PRESERVE)
            draft->unused = draft->unused == UNUSED_PAD ? UNUSED_SEXT : UNUSED_PAD;
        break;
    case 13:
    case 14:
    case 15:
        source->sel = random_selection(b);
        break;
    default:
        source->modifiers ^= (uint8_t)ONE_OF(b->random, modifiers);
    }
}

void vary_modifiers(Builder *b, Inst *draft)
{
    if (!draft->src_count || !draft->dst_count)
        return;
    Inst trial = copy_draft(b, draft, 0);
    change_a_modifier(b, &trial);
    if (is_legal(b, &trial))
        *draft = trial;
}

static unsigned halves_of(const Builder *b, const Inst *draft, const Operand *operand, Type type)
{
    const RegClass *class = legal_class_for(b->function, draft, operand);
    unsigned bits = type_bits(b->target, type);
    return class ? class->halves : bits < 32 ? 2 : bits / 16;
}

/* A mask or SCC that the encoding puts in a fixed register; else NO_OPERAND. */
static Operand fixed_register(Builder *b, const Inst *draft, Type type)
{
    if (type == TYPE_SCC)
        return physical_register(PHYS_SCC);
    if (type == TYPE_MASK && (draft->form.encoding != ENCODING_E64 || chance(b->random, 15)))
        return mask_register(b->target, WORD_VCC);
    return NO_OPERAND;
}

static Operand invent_result(Builder *b, const Inst *draft, unsigned index)
{
    Type type = (Type)signature_of(draft)->dst[index];
    Operand result = fixed_register(b, draft, type);
    result.flags = OPERAND_DEF;
    if (result.kind)
        return result;
    if (type == TYPE_MASK)
        return new_result(b, class_for_mask(b->target));
    const RegClass *class = legal_class_for(b->function, draft, &draft->dst[index]);
    Bank bank = class && !(class->banks & BANK_VGPR) ? (Bank)class->banks : BANK_VGPR;
    return new_result(b, class_for(b->target, bank, halves_of(b, draft, &draft->dst[index], type)));
}

/* A cautious source is in a register of the instruction's own bank, which is always legal. */
static Operand invent_source(Builder *b, Place place, const Inst *draft, unsigned index,
                             bool cautious)
{
    Type type = type_of_source(draft, index);
    Operand fixed = fixed_register(b, draft, type);
    if (fixed.kind)
        return fixed;
    if (type == TYPE_MASK)
        return any_mask(b, place);

    const RegClass *class = legal_class_for(b->function, draft, &draft->src[index]);
    if (!class || (!cautious && chance(b->random, 25)))
        return immediate(random_constant(b->random, type));
    bool scalar = class->banks & BANK_SGPR &&
                  (class->banks == BANK_SGPR || (!cautious && chance(b->random, 25)));
    Bank bank = scalar ? BANK_SGPR : class->banks & BANK_VGPR ? BANK_VGPR : BANK_AGPR;
    return any_value(b, place, bank, scalar && class->halves < 2 ? 2 : class->halves, type);
}

static Form random_form(Builder *b, Op op)
{
    static const Encoding encodings[] = {ENCODING_E64,  ENCODING_E64, ENCODING_E32,
                                         ENCODING_SDWA, ENCODING_E64, ENCODING_E32,
                                         ENCODING_SDWA, ENCODING_DPP, ENCODING_E64_DPP};
    Form form = form_for(b->target, op, ONE_OF(b->random, encodings));
    if (!form_exists(b->target, form))
        form = form_for(b->target, op, ENCODING_E64);
    return form_exists(b->target, form) ? form : form_for(b->target, op, ENCODING_FIXED);
}

static Dpp random_dpp(Builder *b)
{
    Dpp dpp = {.row_mask = 15, .bank_mask = 15, .bound_ctrl = chance(b->random, 50)};
    unsigned first = chance(b->random, 30) ? DPP_QUAD_PERM : DPP_ROW_SHL;
    do
        dpp.control = (uint16_t)(first + random_below(b->random, DPP_ROW_XMASK + 16 - first));
    while (!is_dpp_control(dpp.control));
    if (chance(b->random, 30))
        dpp.bank_mask = random_below(b->random, 16) & 15U;
    return dpp;
}

void complete_form(Builder *b, Place place, Inst *draft)
{
    if (form_layout(draft->form).fields & FIELD_OLD && !draft->extra_count) {
        *draft = copy_draft(b, draft, 1);
        draft->extra[0] = is_physical(draft->dst[0])
                              ? value_of(draft->dst[0])
                              : find_value(b, place, BANK_VGPR, operand_halves(draft->dst[0]));
        draft->extra[0].flags |= is_physical(draft->dst[0]) ? OPERAND_UNDEF : 0;
        draft->extra[0].tied_def = 1;
    }
    if (form_is_dpp(draft->form)) {
        draft->traits = form_traits(draft->form);
        draft->dpp = random_dpp(b);
        draft->dst[0].modifiers |= MODIFIER_DPP;
        draft->src[0].modifiers |= MODIFIER_DPP;
    }
}

static Inst invent_draft(Builder *b, Place place, Form form, bool cautious)
{
    static const uint32_t float_flags[] = {0, INST_NOFPEXCEPT, INST_NOFPEXCEPT,
                                           INST_NOFPEXCEPT | INST_NSZ, INST_NNAN | INST_NSZ};
    const Signature *signature = &operations[form.op].signature;
    Inst draft = new_draft(b, form, signature->dst_count, signature->src_count);
    for (unsigned i = 0; i < draft.dst_count; i++)
        draft.dst[i] = invent_result(b, &draft, i);
    for (unsigned i = 0; i < draft.src_count; i++) {
        bool repeats = i && signature->src[i] == signature->src[0] && chance(b->random, 8);
        draft.src[i] = repeats ? draft.src[0] : invent_source(b, place, &draft, i, cautious);
    }
    if (type_is_float((Type)signature->src[0]))
        draft.flags = ONE_OF(b->random, float_flags);
    complete_form(b, place, &draft);
    return draft;
}

/* Sets UNUSED_PRESERVE, with the tied operand that it needs. */
static void preserve_other_bits(Builder *b, Place place, Inst *draft)
{
    Inst trial = copy_draft(b, draft, 1);
    trial.unused = UNUSED_PRESERVE;
    trial.extra[0] = find_value(b, place, BANK_VGPR, 2);
    trial.extra[0].tied_def = 1;
    if (is_legal(b, &trial))
        *draft = trial;
}

bool invent(Builder *b, Place place, Op op)
{
    Form form = random_form(b, op);
    for (unsigned tries = 0; tries < 3 && form_exists(b->target, form); tries++) {
        Inst draft = invent_draft(b, place, form, tries == 2);
        if (!is_legal(b, &draft))
            continue;
        for (unsigned percent = form.encoding == ENCODING_SDWA ? 85 : 40;
             chance(b->random, percent);)
            vary_modifiers(b, &draft);
        if (draft.dst[0].sel != SEL_DWORD && !b->function->is_allocated && chance(b->random, 15))
            preserve_other_bits(b, place, &draft);
        return try_insert(b, place, &draft);
    }
    return false;
}

void add_phi(Builder *b)
{
    Block *block = b->flow->depth_first[random_below(b->random, b->flow->count)];
    uint32_t count = block->predecessors.count;
    if (count < 2 || !b->function->is_ssa || b->function->is_allocated)
        return;

    Bank bank = chance(b->random, 75) ? BANK_VGPR : BANK_SGPR;
    unsigned halves = chance(b->random, 80) ? 2 : 4;
    Inst draft = new_draft(b, (Form){.op = PHI}, 1, 2 * count);
    draft.dst[0] = new_result(b, class_for(b->target, bank, halves));
    for (uint32_t i = 0; i < count; i++) {
        Block *from = block->predecessors.items[i];
        draft.src[2 * i] = any_value(b, last_place(from), bank, halves, TYPE_B32);
        draft.src[2 * i + 1] = (Operand){.kind = OPERAND_BLOCK, .block = from};
    }
    try_insert(b, (Place){block, block->first}, &draft);
}
