/* What an unmodelled instruction's name and memory operands tell of it. The passes have their own
 * knowledge of this, which is not used here, so that a mistake in it shows. */
#include "interp/opaque.h"

/* Whether one of the words of `text` is among `words`, which have a space on both sides. */
static bool has_word(Text text, char separator, const char *words)
{
    Text list = text_of(words);
    while (text.length) {
        Text word = text_split(&text, separator);
        const char *found = list.start;
        while (word.length && (found = memmem(found + 1, (size_t)(text_end(list) - found - 1),
                                              word.start, word.length))) {
            if (found[-1] == ' ' && found[word.length] == ' ')
                return true;
        }
    }
    return false;
}

static bool name_has(Text name, const char *words)
{
    return has_word(name, '_', words);
}

static void describe_role(Opaque *opaque)
{
    const Inst *inst = opaque->inst;
    Text memory = inst->annotations ? inst->annotations->memory : (Text){0};
    if (has_trait(inst, TRAIT_EFFECTS | TRAIT_CALL | TRAIT_TERMINATOR) ||
        text_contains(memory, TEXT("volatile ")) ||
        has_word(memory, ' ', " monotonic acquire seq_cst ")) {
        opaque->role = ROLE_EFFECT;
    } else if (has_trait(inst, TRAIT_LOAD)) {
        opaque->reads_memory = !text_contains(memory, TEXT("invariant "));
        if (opaque->reads_memory || !text_contains(memory, TEXT("dereferenceable ")))
            opaque->role = ROLE_LOAD;
    }
}

/*   BUFFER_*_OFFEN  [data] base descriptor soffset offset ...;  _OFFSET has no base
 *   SCRATCH_*       [data] base offset ...;  _SVS has two bases and _ST none */
static void describe_stack_access(Opaque *opaque, Text name)
{
    unsigned first = name_has(name, " STORE ");
    unsigned bases = 1;
    unsigned between = 0;
    if (text_starts_with(name, TEXT("SCRATCH_"))) {
        bases = name_has(name, " SVS ") ? 2 : !name_has(name, " ST ");
    } else if (text_starts_with(name, TEXT("BUFFER_")) && name_has(name, " OFFEN OFFSET ") &&
               name_has(name, " LOAD STORE ")) {
        bases = name_has(name, " OFFEN ");
        between = 2;
    } else {
        return;
    }
    if (first + bases + between >= opaque->inst->src_count)
        return;
    opaque->bases = &opaque->inst->src[first];
    opaque->bases_end = opaque->bases + bases;
    opaque->offset = opaque->bases_end + between;
}

/* A hash of the name, without the words that only say where an operand comes from. */
static uint64_t find_action(const Opaque *opaque, Text name)
{
    const char *ignored = opaque->offset ? " OFFEN OFFSET SV SADDR SVS ST " : " IMM32 ";
    uint64_t action = 0;
    while (name.length) {
        Text word = text_split(&name, '_');
        if (!name_has(word, ignored))
            action = text_hash(action, word);
    }
    return action;
}

static void describe_narrow_store(Opaque *opaque, Text name)
{
    unsigned data = name_has(name, " FLAT GLOBAL DS ");
    unsigned width = name_has(name, " BYTE B8 ") ? 8 : name_has(name, " SHORT B16 ") ? 16 : 0;
    if (!width || data >= opaque->inst->src_count)
        return;
    opaque->data = &opaque->inst->src[data];
    opaque->stored_bits = (uint32_t)low_mask(width) << (name_has(name, " HI ") ? 16 : 0);
}

static void describe_narrow_load(Opaque *opaque, Text name)
{
    if (name_has(name, " D16 ") && !name_has(name, " t16 "))
        return;
    opaque->sign_extends = name_has(name, " SBYTE I8 SSHORT I16 ");
    if (name_has(name, " UBYTE U8 SBYTE I8 "))
        opaque->loaded_width = 8;
    else if (name_has(name, " USHORT U16 SSHORT I16 "))
        opaque->loaded_width = 16;
}

/* S_SETREG's last source names a hardware register (MODE is 1), a first bit and a size. */
static uint32_t find_mode_field(const Inst *inst, Text name)
{
    if (text_is(name, "S_ROUND_MODE") && inst->src_count == 1)
        return 0x0f;
    if (text_is(name, "S_DENORM_MODE") && inst->src_count == 1)
        return 0xf0;
    if (!name_has(name, " SETREG ") || inst->src_count != 2 || !is_immediate(inst->src[1]))
        return 0;
    unsigned field = (uint16_t)inst->src[1].value;
    return (field & 0x3f) == 1 ? (uint32_t)(low_mask((field >> 11) + 1) << (field >> 6 & 0x1f)) : 0;
}

Opaque opaque_describe(const Inst *inst)
{
    Text name = inst_name(inst);
    Opaque opaque = {.inst = inst};
    opaque.mode_field = find_mode_field(inst, name);
    opaque.kills_lanes = name_has(name, " KILL DEMOTE ");
    describe_role(&opaque);
    describe_stack_access(&opaque, name);
    opaque.action = find_action(&opaque, name);
    if (name_has(name, " STORE WRITE "))
        describe_narrow_store(&opaque, name);
    else if (name_has(name, " LOAD READ "))
        describe_narrow_load(&opaque, name);
    FOR_EACH_OPERAND (operand, inst)
        opaque.is_vector |= is_vector_register(*operand);
    return opaque;
}
