#include "mir/opcodes.h"

#include "base/vector.h"

/* ---- The order of operands ---- */

static void add_column(Opcode *opcode, Role role, unsigned index)
{
    opcode->columns[opcode->column_count++] = (Column){(uint8_t)role, (uint8_t)index};
}

static void add_operand_columns(Opcode *opcode, const Signature *signature, Layout layout)
{
    for (unsigned i = 0; i < signature->dst_count; i++)
        if (!(layout.implicit_results >> i & 1))
            add_column(opcode, ROLE_RESULT, i);
    opcode->result_count = opcode->column_count;
    if (opcode->has_old && form_is_dpp(opcode->form))
        add_column(opcode, ROLE_OLD, 0);
    for (unsigned i = 0; i < signature->src_count; i++) {
        if (layout.modified_sources >> i & 1)
            add_column(opcode, ROLE_MODIFIERS, i);
        if (!(layout.implicit_sources >> i & 1))
            add_column(opcode, ROLE_SOURCE, i);
    }
}

static void add_field_columns(Opcode *opcode, const Signature *signature, unsigned fields)
{
    if (fields & FIELD_IMMEDIATE)
        add_column(opcode, ROLE_IMMEDIATE, 0);
    if (fields & FIELD_CLAMP)
        add_column(opcode, ROLE_CLAMP, 0);
    if (fields & FIELD_OMOD)
        add_column(opcode, ROLE_OMOD, 0);
    if (opcode->has_old && !form_is_dpp(opcode->form))
        add_column(opcode, ROLE_OLD, 0);
    if (fields & FIELD_OP_SEL)
        add_column(opcode, ROLE_INERT, 0);
    if (fields & FIELD_OP_SEL_HI)
        add_column(opcode, ROLE_INERT, 1);
    if (fields & FIELD_NEG) {
        add_column(opcode, ROLE_INERT, 2);
        add_column(opcode, ROLE_INERT, 3);
    }
    if (fields & FIELD_DST_SEL) {
        add_column(opcode, ROLE_DST_SEL, 0);
        add_column(opcode, ROLE_DST_UNUSED, 0);
    }
    for (unsigned i = 0; fields & FIELD_SRC_SEL && i < signature->src_count && i < 2; i++)
        add_column(opcode, ROLE_SRC_SEL, i);
    for (unsigned i = 0; form_is_dpp(opcode->form) && i < DPP_FIELDS; i++)
        add_column(opcode, ROLE_DPP, i);
}

/* Which of the implicit results or sources is in this register, or NOT_NAMED. */
static int8_t find_named(Form form, const uint8_t *types, unsigned implicit, PhysReg reg)
{
    const Target wave64 = target_generic();
    for (int8_t i = 0; implicit >> i; i++)
        if (implicit >> i & 1 &&
            phys_equal(form_implicit_register(&wave64, form, (Type)types[i]), reg))
            return i;
    return NOT_NAMED;
}

#define LISTED(name, word, words, is_def) \
    {{2 * (word), 2 * (words)}, name, sizeof(name) - 1, is_def, NOT_NAMED}

static void add_listed(Opcode *opcode, const Signature *signature, Layout layout)
{
    /* clang-format off */
    static const Listed usual_order[MOST_LISTED] = {
        LISTED("$vcc", WORD_VCC, 2, true),    LISTED("$exec", WORD_EXEC, 2, true),
        LISTED("$scc", WORD_SCC, 1, true),    LISTED("$mode", WORD_MODE, 1, true),
        LISTED("$m0", WORD_M0, 1, true),      LISTED("$mode", WORD_MODE, 1, false),
        LISTED("$vcc", WORD_VCC, 2, false),   LISTED("$m0", WORD_M0, 1, false),
        LISTED("$exec", WORD_EXEC, 2, false), LISTED("$scc", WORD_SCC, 1, false),
    };
    /* clang-format on */
    for (size_t i = 0; i < MOST_LISTED; i++) {
        Listed listed = usual_order[i];
        bool is_def = listed.is_def;
        listed.named =
            find_named(opcode->form, is_def ? signature->dst : signature->src,
                       is_def ? layout.implicit_results : layout.implicit_sources, listed.reg);
        if (listed.named != NOT_NAMED ||
            (is_def ? layout.writes : layout.reads) & phys_state(listed.reg))
            opcode->listed[opcode->listed_count++] = listed;
    }
}

/* What an operation with no signature must name, since the passes go by its operands alone. */
static Layout layout_as_written(Op op)
{
    switch (op) {
    case S_CBRANCH_SCC0:
    case S_CBRANCH_SCC1:
        return (Layout){.reads = STATE_SCC};
    case S_CBRANCH_VCCZ:
    case S_CBRANCH_VCCNZ:
        return (Layout){.reads = STATE_VCC};
    case S_CBRANCH_EXECZ:
    case S_CBRANCH_EXECNZ:
    case SI_WATERFALL_LOOP:
        return (Layout){.reads = STATE_EXEC};
    case SI_IF:
    case SI_ELSE:
    case SI_LOOP:
    case SI_END_CF:
        return (Layout){.reads = STATE_EXEC, .writes = STATE_EXEC | STATE_SCC};
    case SI_IF_BREAK:
    case SI_PC_ADD_REL_OFFSET:
        return (Layout){.writes = STATE_SCC};
    case SI_INIT_M0:
        return (Layout){.writes = STATE_M0};
    case S_SETREG_B32:
    case S_SETREG_B32_mode:
    case S_SETREG_IMM32_B32:
    case S_SETREG_IMM32_B32_mode:
        return (Layout){.writes = STATE_MODE};
    default:
        return (Layout){0};
    }
}

static Opcode *new_opcode(Arena *arena, Form form, Dialects dialect)
{
    const Operation *operation = &operations[form.op];
    Dialects alike;
    const Respelling *respelling = respelling_of(form, dialect, &alike);
    bool is_missing = respelling && respelling->is_missing;
    Buffer name = {.arena = arena};
    form_print(&name, respelling && !is_missing
                          ? (Form){form.op, form.encoding, respelling->named_as}
                          : form);
    Opcode *opcode = ARENA_NEW(arena, Opcode);
    *opcode = (Opcode){.name = text_copy_padded(arena, buffer_text(&name)),
                       .form = form,
                       .dialects = alike,
                       .traits = form_traits(form),
                       .has_signature = !(operation->traits & TRAIT_GENERIC),
                       .is_missing = is_missing,
                       .hides_scc = respelling && respelling->hides_scc};
    Layout layout =
        opcode->has_signature ? respelled_layout(form, respelling) : layout_as_written(form.op);
    if (!opcode->hides_scc)
        add_listed(opcode, &operation->signature, layout);
    if (!opcode->has_signature)
        return opcode;
    opcode->early_clobber = layout.early_clobber;
    opcode->has_old = layout.fields & FIELD_OLD;
    opcode->has_halves = layout.fields & (FIELD_OP_SEL_HI | FIELD_NEG);
    opcode->has_neg_hi = layout.fields & FIELD_NEG;
    add_operand_columns(opcode, &operation->signature, layout);
    add_field_columns(opcode, &operation->signature, layout.fields);
    return opcode;
}

/* ---- Memory instructions ---- */

/* Of these fields, those that the opcode has come in this order. */
static const uint8_t *memory_field_order(const MemoryOp *op)
{
#define SETTINGS                                                                            \
    MEMORY_SOFFSET, MEMORY_OFFSET, MEMORY_OFFSET1, MEMORY_DATA_FORMAT, MEMORY_CACHE_POLICY, \
        MEMORY_SWIZZLE, MEMORY_GDS, MEMORY_PRESERVED
    static const uint8_t data_first[MEMORY_FIELD_COUNT] = {
        MEMORY_DATA, MEMORY_DATA1, MEMORY_VADDR, MEMORY_SADDR, MEMORY_DESCRIPTOR, SETTINGS};
    static const uint8_t vaddr_first[MEMORY_FIELD_COUNT] = {
        MEMORY_VADDR, MEMORY_DATA, MEMORY_DATA1, MEMORY_SADDR, MEMORY_DESCRIPTOR, SETTINGS};
    static const uint8_t saddr_first[MEMORY_FIELD_COUNT] = {
        MEMORY_SADDR, MEMORY_VADDR, MEMORY_DATA, MEMORY_DATA1, MEMORY_DESCRIPTOR, SETTINGS};
#undef SETTINGS
    if (op->format != FORMAT_FLAT && op->format != FORMAT_GLOBAL && op->format != FORMAT_DS)
        return data_first;
    return op->kind == ACCESS_LOAD ? saddr_first : vaddr_first;
}

const Unmodelled *unmodelled_for(Arena *arena, Text name, Family family)
{
    Unmodelled *unmodelled = ARENA_NEW(arena, Unmodelled);
    *unmodelled = (Unmodelled){.name = text_copy(arena, name), .family = family};
    const MemoryOp *op = &unmodelled->family.memory;
    const uint8_t *order = memory_field_order(op);
    for (uint8_t i = 0, index = 0; i < MEMORY_FIELD_COUNT; i++)
        if (memory_op_has(op, order[i]))
            unmodelled->memory_sources[order[i]] = index++;

    if (op->format == FORMAT_SCRATCH && memory_op_has(op, MEMORY_VADDR) &&
        !memory_op_has(op, MEMORY_SADDR)) {
        Buffer scalar = {.arena = arena};
        print_saddr_opcode(&scalar, name);
        family.memory = memory_op_named(buffer_text(&scalar));
        unmodelled->scalar_form = unmodelled_for(arena, buffer_text(&scalar), family);
    }
    return unmodelled;
}

/* ---- Look-up ---- */

const Opcode *opcodes_add_form(Opcodes *opcodes, Form form, Dialects dialect)
{
    Opcode *opcode = new_opcode(opcodes->arena, form, dialect);
    opcode->other_form = opcodes->by_op[form.op];
    opcodes->by_op[form.op] = opcode;
    return opcode;
}

SELDOM static const Opcode *add_name(Opcodes *opcodes, Text name)
{
    const Opcode *opcode;
    Form form;
    Family family;
    if (form_parse(name, &form)) {
        opcode = opcodes_by_form(opcodes, form, LLVM_22);
    } else if (family_find(name, &family)) {
        const Unmodelled *unmodelled = unmodelled_for(opcodes->arena, name, family);
        Opcode *made = ARENA_NEW(opcodes->arena, Opcode);
        *made =
            (Opcode){.name = unmodelled->name, .traits = family.traits, .unmodelled = unmodelled};
        opcode = made;
    } else if (!(opcode = *opcodes_homonyms(opcodes, name))) {
        return NULL;
    }
    table_put(opcodes->arena, &opcodes->by_name, opcode->name, (void *)opcode);
    return opcode;
}

const Opcode *opcodes_by_name(Opcodes *opcodes, Text name)
{
    const Opcode *opcode = table_get(&opcodes->by_name, name);
    return opcode ? opcode : add_name(opcodes, name);
}

/* A name without its suffixes. Those start with a small letter, but so does each part of a name
 * that is written as assembly, "v_mov_b32_e32", where only an encoding can be told apart. */
static Text stem_of(Text name)
{
    for (size_t i = 2; i < name.length; i++) {
        Text rest = text_between(name.start + i, text_end(name));
        bool is_encoding = text_is(rest, "e32") || text_is(rest, "e64") || text_is(rest, "sdwa");
        if (name.start[i - 1] == '_' && (*name.start < 'a' ? *rest.start >= 'a' : is_encoding))
            return (Text){name.start, i - 1};
    }
    return name;
}

static bool is_opcode(Arena *arena, Form form, Text *name)
{
    Buffer printed = {.arena = arena};
    form_print(&printed, form);
    *name = buffer_text(&printed);
    return form_parse(*name, &form);
}

SELDOM static const Opcode *const *add_homonyms(Opcodes *opcodes, Text name)
{
    VECTOR(const Opcode *) found = {0};
    bool differ = false;
    Text usual;
    Form form = {(uint16_t)op_find(stem_of(name))};
    for (; form.op && form.variant < VARIANT_COUNT; form.variant++) {
        for (form.encoding = 0; form.encoding < ENCODING_COUNT; form.encoding++) {
            for (unsigned left = is_opcode(opcodes->arena, form, &usual) ? ANY_LLVM : 0; left;) {
                const Opcode *opcode = opcodes_by_form(opcodes, form, newest_dialect(left));
                left &= ~(unsigned)opcode->dialects;
                if (opcode->is_missing || !text_equal(opcode->name, name))
                    continue;
                VECTOR_PUSH(opcodes->arena, found, opcode);
                differ |= opcode->dialects != ANY_LLVM;
            }
        }
    }
    found.count = differ ? found.count : 0;
    VECTOR_PUSH(opcodes->arena, found, NULL);
    table_put(opcodes->arena, &opcodes->homonyms, text_copy(opcodes->arena, name),
              (void *)found.items);
    return found.items;
}

const Opcode *const *opcodes_homonyms(Opcodes *opcodes, Text name)
{
    const Opcode *const *homonyms = table_get(&opcodes->homonyms, name);
    return homonyms ? homonyms : add_homonyms(opcodes, name);
}

void opcodes_suggest(Arena *arena, Suggestion *suggestion)
{
    Suggestion stem = {.typed = stem_of(suggestion->typed)};
    for (Op op = 1; op < OP_COUNT; op++)
        suggestion_offer(&stem, op_name(op));
    Form form = {.op = (uint16_t)op_find(stem.best)};
    for (; form.op && form.variant < VARIANT_COUNT; form.variant++) {
        for (form.encoding = 0; form.encoding < ENCODING_COUNT; form.encoding++) {
            Text name;
            if (!is_opcode(arena, form, &name))
                continue;
            /* Some form is worth naming however far it is, as when the suffix was left out. */
            if (!suggestion->best.length)
                *suggestion = (Suggestion){suggestion->typed, name, SIZE_MAX};
            suggestion_offer(suggestion, name);
        }
    }
}

/* ---- Descriptions ---- */

void column_describe(Buffer *out, Column column)
{
    static const char *const inert[INERT_FIELDS] = {"op_sel", "op_sel_hi", "neg_lo", "neg_hi"};
    static const char *const dpp[DPP_FIELDS] = {"dpp_ctrl", "row_mask", "bank_mask", "bound_ctrl"};
    static const char *const names[] = {
        [ROLE_SOURCE] = "",
        [ROLE_MODIFIERS] = "_modifiers",
        [ROLE_SRC_SEL] = "_sel",
        [ROLE_CLAMP] = "clamp",
        [ROLE_OMOD] = "omod",
        [ROLE_DST_SEL] = "dst_sel",
        [ROLE_DST_UNUSED] = "dst_unused",
        [ROLE_OLD] = "old",
        [ROLE_IMMEDIATE] = "immediate",
    };
    if (column.role == ROLE_SOURCE || column.role == ROLE_MODIFIERS || column.role == ROLE_SRC_SEL)
        buffer_format(out, "src%u", column.index);
    if (column.role == ROLE_RESULT)
        buffer_add_string(out, column.index ? "sdst" : "dst");
    else if (column.role == ROLE_DPP)
        buffer_add_string(out, dpp[column.index]);
    else
        buffer_add_string(out,
                          column.role == ROLE_INERT ? inert[column.index] : names[column.role]);
}

void opcode_describe(Buffer *out, const Opcode *opcode)
{
    for (unsigned i = 0; i < opcode->result_count; i++) {
        column_describe(out, opcode->columns[i]);
        buffer_add_string(out, i + 1 < opcode->result_count ? ", " : " = ");
    }
    buffer_add(out, opcode->name);
    for (unsigned i = opcode->result_count; i < opcode->column_count; i++) {
        buffer_add_string(out, i > opcode->result_count ? ", " : " ");
        column_describe(out, opcode->columns[i]);
    }
}
