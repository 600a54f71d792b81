/* From an instruction's operands in the order of the text to its results, sources and extras. */
#include "base/bits.h"
#include "mir/fields.h"
#include "mir/parser.h"

static bool is_implicit(Operand operand)
{
    return operand.flags & OPERAND_IMPLICIT;
}

/* llc reads an implicit $vcc as the wave's own mask, except in inline assembly. */
static Operand stored_implicit(const Parser *parser, Operand operand)
{
    operand.flags &= (uint8_t)~OPERAND_IMPLICIT;
    if (is_physical(operand) && phys_equal(operand.phys, PHYS_WORDS(WORD_VCC, 2)))
        operand.phys = phys_mask(&parser->function->target, WORD_VCC);
    return operand;
}

/* The first listed operand that this one is, of those with no bit in `found`; else listed_count. */
static unsigned find_listed(const Parser *parser, const Opcode *opcode, unsigned found,
                            const Operand *operand)
{
    if (operand->kind != OPERAND_PHYSICAL || operand->tied_def)
        return opcode->listed_count;
    PhysReg reg = operand->phys;
    if (phys_equal(reg, phys_mask(&parser->function->target, WORD_VCC)))
        reg = PHYS_WORDS(WORD_VCC, 2);
    unsigned i = 0;
    while (i < opcode->listed_count &&
           (!phys_equal(opcode->listed[i].reg, reg) || found >> i & 1 ||
            opcode->listed[i].is_def != (bool)(operand->flags & OPERAND_DEF)))
        i++;
    return i;
}

static bool expect_all_listed(const Parser *parser, const Opcode *opcode, unsigned found,
                              const Inst *draft)
{
    unsigned missing = trailing_zeros(~found);
    if (missing >= opcode->listed_count)
        return true;
    const Listed *listed = &opcode->listed[missing];
    return scan_error(&parser->in, draft->location.at, "%.*s needs 'implicit%s %s'",
                      TEXT_ARGS(opcode->name), listed->is_def ? "-def" : "", listed->name);
}

/* ---- Without a signature ---- */

static bool is_subreg_index(Operand *operand)
{
    Subreg sub;
    if (is_immediate(*operand) && subreg_from_number(operand->value, &sub))
        *operand = subreg_index(sub);
    return operand->kind == OPERAND_SUBREG_INDEX;
}

/* Passes rely on the operands of these few. Each letter stands for one: a register, a virtual
 * register, a number, a block or a subregister index. */
typedef struct Shape {
    char results[2], sources[4], usage[64];
    bool repeats;
} Shape;

static const Shape shapes[] = {
    [COPY] = {"r", "r", "dst = COPY register"},
    [PHI] = {"v", "vb", "%dst = PHI %register, %bb.N, ...", .repeats = true},
    [REG_SEQUENCE] = {"r", "rs", "dst = REG_SEQUENCE register, %subreg.NAME, ...", .repeats = true},
    [INSERT_SUBREG] = {"r", "rrs", "dst = INSERT_SUBREG register, register, %subreg.NAME"},
    [EXTRACT_SUBREG] = {"r", "rs", "dst = EXTRACT_SUBREG register, %subreg.NAME"},
    [SUBREG_TO_REG] = {"r", "nrs", "dst = SUBREG_TO_REG number, register, %subreg.NAME"},
    [IMPLICIT_DEF] = {"r", "", "dst = IMPLICIT_DEF"},
    [SI_IF] = {"r", "rb", "dst = SI_IF register, %bb.N"},
    [SI_ELSE] = {"r", "rb", "dst = SI_ELSE register, %bb.N"},
    [SI_IF_BREAK] = {"r", "rr", "dst = SI_IF_BREAK register, register"},
    [SI_LOOP] = {"", "rb", "SI_LOOP register, %bb.N"},
    [SI_END_CF] = {"", "r", "SI_END_CF register"},
};

static bool is_of_kind(Operand *operand, char letter)
{
    if (letter == 'r' || letter == 'v')
        return (letter == 'r' ? is_register(*operand) : is_virtual(*operand)) &&
               !is_implicit(*operand);
    if (letter == 's')
        return is_subreg_index(operand);
    return letter && operand->kind == (letter == 'b' ? OPERAND_BLOCK : OPERAND_IMMEDIATE);
}

/* A PHI may have no input, and has nothing beside its inputs. */
static bool has_shape(Inst *draft, const Shape *shape)
{
    bool is_phi = op_of(draft) == PHI;
    if (draft->dst_count != (*shape->results != '\0') || (is_phi && draft->extra_count) ||
        (draft->dst_count && !is_of_kind(draft->dst, *shape->results)))
        return false;
    const char *letter = is_phi ? "" : shape->sources;
    FOR_EACH_SOURCE (source, draft) {
        if (!*letter && shape->repeats)
            letter = shape->sources;
        if (is_def(*source) || !is_of_kind(source, *letter++))
            return false;
    }
    return !*letter;
}

static bool defines_any(const Inst *draft)
{
    FOR_EACH_OPERAND (operand, draft)
        if (is_def(*operand))
            return true;
    return false;
}

static bool has_overlapping_places(const Inst *sequence)
{
    uint64_t filled = 0;
    for (unsigned i = 0; i < pair_count(sequence); i++) {
        Subreg place = sequence_place(sequence, i);
        uint64_t halves = low_mask(place.halves) << place.offset;
        if (filled & halves)
            return true;
        filled |= halves;
    }
    return false;
}

/* Moves the implicit operands to the end, as llc does, and returns how many others there are. */
static unsigned gather_extras(Parser *parser)
{
    const Written *written = &parser->written;
    Operand *operands = written->operands, *extras = written->spare;
    unsigned count = written->def_count, extra_count = 0;
    for (unsigned i = count; i < written->count; i++) {
        if (is_implicit(operands[i]))
            extras[extra_count++] = stored_implicit(parser, operands[i]);
        else
            operands[count++] = operands[i];
    }
    for (unsigned i = 0; i < extra_count; i++)
        operands[count + i] = extras[i];
    return count;
}

/* An opcode of the table, for an instruction that the IR cannot hold as that operation. */
SELDOM static const Unmodelled *as_unmodelled(Parser *parser, const Opcode *opcode)
{
    Family family;
    family_find(opcode->name, &family);
    return unmodelled_for(parser->arena, opcode->name, family);
}

static bool keep_as_written(Parser *parser, const Opcode *opcode, Inst *draft)
{
    Operand *operands = parser->written.operands;
    unsigned count = parser->written.count, defs = parser->written.def_count;
    /* Inline assembly finds its operands by their place, implicit ones too. */
    unsigned first_extra = !parser->written.implicit_count || is_inline_assembly(opcode->name)
                               ? count
                               : gather_extras(parser);
    ir_divide_operands(draft, operands, defs, first_extra - defs);
    draft->extra_count = (uint16_t)(count - first_extra);
    /* After LLVM 22 it has no number. */
    if (op_of(draft) == SUBREG_TO_REG && draft->src_count == 2 && is_register(draft->src[0]))
        draft->form = (Form){0};
    const Shape *shape = &shapes[op_of(draft) < COUNT_OF(shapes) ? op_of(draft) : UNMODELLED];
    if (*shape->usage && !has_shape(draft, shape))
        return scan_error(&parser->in, draft->location.at, "expected %s", shape->usage);
    if (has_trait(draft, TRAIT_DEBUG) && defines_any(draft))
        return scan_error(&parser->in, draft->location.at, "a debug instruction defines nothing");
    /* llc accepts two values for one place, and its passes disagree on which is there. */
    if (op_of(draft) == REG_SEQUENCE && has_overlapping_places(draft))
        draft->form = (Form){0};
    if (op_of(draft) == UNMODELLED)
        draft->unmodelled = opcode->unmodelled ? opcode->unmodelled : as_unmodelled(parser, opcode);
    unsigned found = 0;
    for (unsigned i = 0; opcode->listed_count && i < draft->extra_count; i++)
        found |= 1U << find_listed(parser, opcode, found, &draft->extra[i]);
    return expect_all_listed(parser, opcode, found, draft);
}

/* ---- With a signature ---- */

typedef struct Naming {
    Parser *parser;
    const Opcode *opcode;
    Inst *draft;
    Spelling spelling;
    unsigned implicit_count;
    unsigned listed_found; /* a bit for each */
    bool is_unusual;       /* the spelling has something to say */
    bool is_unholdable;    /* a field has a value that the IR has no name for */
} Naming;

SELDOM static bool report_column(const Naming *naming, Column column, const char *wanted)
{
    Buffer text = {.arena = naming->parser->arena};
    column_describe(&text, column);
    buffer_format(&text, " must be %s, in ", wanted);
    opcode_describe(&text, naming->opcode);
    return scan_error(&naming->parser->in, naming->draft->location.at, "%s",
                      buffer_text(&text).start);
}

SELDOM static bool report_count(const Naming *naming, unsigned found)
{
    Buffer expected = {.arena = naming->parser->arena};
    opcode_describe(&expected, naming->opcode);
    if (found > naming->opcode->column_count)
        buffer_add_string(&expected, "; " MAY_BE_NEWER);
    return scan_error(&naming->parser->in, naming->draft->location.at,
                      "expected %u explicit operands, found %u: %s", naming->opcode->column_count,
                      found, buffer_text(&expected).start);
}

static bool name_field(Naming *naming, Column column, const Operand *operand)
{
    if (!is_immediate(*operand))
        return report_column(naming, column, "a number");
    int64_t value = operand->value;
    if (!value && column.role != ROLE_DST_SEL && column.role != ROLE_SRC_SEL)
        return true; /* the draft starts so */
    naming->is_unholdable |=
        !field_store(naming->opcode, column, value, naming->draft, &naming->spelling);
    naming->is_unusual |= column.role == ROLE_INERT || value < 0;
    return true;
}

static bool name_explicit(Naming *naming, Column column, const Operand *operand)
{
    Inst *draft = naming->draft;
    if (column.role == ROLE_RESULT) {
        draft->dst[column.index] = *operand;
        if (naming->opcode->early_clobber && !column.index)
            draft->dst[0].flags |= OPERAND_EARLY_CLOBBER;
        return is_def(*operand) || report_column(naming, column, "a register left of '='");
    }
    if (column.role == ROLE_OLD) {
        draft->extra[0] = *operand;
        draft->extra[0].tied_def = 1;
        naming->is_unholdable |= !is_register(*operand) || is_def(*operand);
        return true;
    }
    if (column.role != ROLE_SOURCE)
        return name_field(naming, column, operand);

    Operand *source = &draft->src[column.index];
    uint8_t modifiers = source->modifiers;
    *source =
        operand->kind == OPERAND_SUBREG_INDEX ? immediate(subreg_number(operand->sub)) : *operand;
    if (modifiers)
        source->modifiers = modifiers;
    if (has_trait(draft, TRAIT_TIED))
        source->tied_def = 0;
    return !is_def(*operand) || report_column(naming, column, "read, not defined");
}

static void name_implicit(Naming *naming, const Operand *written)
{
    Inst *draft = naming->draft;
    unsigned place = naming->implicit_count++;
    unsigned index = find_listed(naming->parser, naming->opcode, naming->listed_found, written);
    if (index == naming->opcode->listed_count) {
        draft->extra[draft->extra_count++] = stored_implicit(naming->parser, *written);
        return;
    }
    const Listed *listed = &naming->opcode->listed[index];
    naming->listed_found |= 1U << index;
    naming->spelling.places[index] = (uint16_t)place;
    naming->is_unusual |= place != index;
    if (listed->named == NOT_NAMED) {
        naming->spelling.flags[index] = written->flags & (uint8_t)~(OPERAND_IMPLICIT | OPERAND_DEF);
        naming->is_unusual |= naming->spelling.flags[index] != 0;
        return;
    }
    Operand operand = stored_implicit(naming->parser, *written);
    if (phys_state(listed->reg) == STATE_EXEC)
        operand.phys = phys_mask(&naming->parser->function->target, WORD_EXEC);
    Operand *named = &(listed->is_def ? draft->dst : draft->src)[listed->named];
    operand.modifiers = named->modifiers;
    *named = operand;
}

static void note_spelling(Naming *naming)
{
    Parser *parser = naming->parser;
    naming->spelling.form = naming->draft->form;
    naming->spelling.extra_count = naming->draft->extra_count;
    VECTOR_PUSH(parser->arena, parser->syntax->spellings, ARENA_NEW(parser->arena, Spelling));
    *VECTOR_LAST(parser->syntax->spellings) = naming->spelling;
    naming->draft->spelling = parser->syntax->spellings.count;
}

/* What the IR cannot hold exactly goes through as an opcode that no pass knows. */
SELDOM static bool keep_as_unmodelled(Parser *parser, const Opcode *opcode, Inst *draft)
{
    draft->form = (Form){0};
    draft->traits = (Traits)((opcode->traits & TRAIT_TERMINATOR) | TRAIT_GENERIC | TRAIT_EFFECTS);
    draft->clamp = false;
    draft->omod = draft->unused = draft->immediate = 0;
    draft->dpp = (Dpp){0};
    return keep_as_written(parser, opcode, draft);
}

static bool name_by_signature(Parser *parser, const Opcode *opcode, Inst *draft)
{
    const Written *written = &parser->written;
    Operand *operands = memset(written->spare, 0, (MAX_RESULTS + MAX_SOURCES) * sizeof(Operand));
    ir_divide_operands(draft, operands, signature_of(draft)->dst_count,
                       signature_of(draft)->src_count);

    Naming naming = {.parser = parser, .opcode = opcode, .draft = draft};
    /* The operands of the rarer DPP forms differ from one LLVM to the next. */
    bool is_dpp = form_is_dpp(opcode->form);
    if (written->count - written->implicit_count != opcode->column_count)
        return is_dpp ? keep_as_unmodelled(parser, opcode, draft)
                      : report_count(&naming, written->count - written->implicit_count);
    draft->extra_count = opcode->has_old;
    const Column *column = opcode->columns;
    for (const Operand *next = written->operands, *end = next + written->count; next != end;
         next++) {
        if (is_implicit(*next))
            name_implicit(&naming, next);
        else if (!name_explicit(&naming, *column++, next))
            return false;
    }
    if (!expect_all_listed(parser, opcode, naming.listed_found, draft))
        return false;
    if (naming.is_unholdable)
        return keep_as_unmodelled(parser, opcode, draft);
    if (opcode->hides_scc) {
        draft->dst[1] = physical_register(PHYS_SCC);
        draft->dst[1].flags = OPERAND_DEF | OPERAND_DEAD;
    }
    if (is_dpp) {
        draft->dst[0].modifiers |= MODIFIER_DPP;
        draft->src[0].modifiers |= MODIFIER_DPP;
    }
    if (naming.is_unusual || is_dpp)
        note_spelling(&naming);
    return true;
}

bool name_operands(Parser *parser, const Opcode *opcode, Inst *draft)
{
    draft->form = opcode->form;
    draft->traits = opcode->traits;
    return opcode->has_signature ? name_by_signature(parser, opcode, draft)
                                 : keep_as_written(parser, opcode, draft);
}
