/* One instruction, with its operands back in MIR's order. */
#include "base/bits.h"
#include "mir/codec.h"
#include "mir/fields.h"
#include "mir/mir.h"
#include "mir/printer.h"

/* ---- Operands ---- */

static char *put_virtual(const Printer *printer, char *at, Operand operand)
{
    Buffer *out = printer->out;
    at = put(at, "%");
    const Text *name = reg_name(operand.reg);
    at = name ? put_text(out, at, *name) : write_number(at, register_number(printer, operand.reg));
    if (!operand.sub.halves)
        return at;
    subreg_print(pen_up(out, put(at, ".")), operand.sub);
    return pen_down(out);
}

OUT_OF_LINE char *put_value(const Printer *printer, char *at, Operand operand)
{
    Buffer *out = printer->out;
    switch (operand.kind) {
    case OPERAND_NONE:
        return at;
    case OPERAND_VIRTUAL:
        return put_virtual(printer, at, operand);
    case OPERAND_IMMEDIATE:
        return write_number(at, operand.value);
    case OPERAND_BLOCK:
        return write_number(put(at, "%bb."), block_number(printer, operand.block));
    case OPERAND_PHYSICAL:
        phys_print(pen_up(out, put(at, "$")), operand.phys);
        return pen_down(out);
    case OPERAND_SUBREG_INDEX:
        subreg_print(pen_up(out, put(at, "%subreg.")), operand.sub);
        return pen_down(out);
    default:
        if (operand.kind != OPERAND_FRAME_INDEX || !printer->as_llc)
            return put_text(out, at, *operand.text);
        pen_up(out, at);
        print_frame_index_as_llc(printer, *operand.text);
        return pen_down(out);
    }
}

static char *put_flags(char *at, unsigned flags)
{
    if (flags & OPERAND_IMPLICIT)
        at = flags & OPERAND_DEF ? put(at, "implicit-def ") : put(at, "implicit ");
    else if (flags & OPERAND_DEF)
        at = put(at, "def ");
    if (!(flags & ~(unsigned)(OPERAND_IMPLICIT | OPERAND_DEF)))
        return at;
    at = flags & OPERAND_INTERNAL ? put(at, "internal ") : at;
    at = flags & OPERAND_DEAD ? put(at, "dead ") : at;
    at = flags & OPERAND_KILLED ? put(at, "killed ") : at;
    at = flags & OPERAND_UNDEF ? put(at, "undef ") : at;
    at = flags & OPERAND_EARLY_CLOBBER ? put(at, "early-clobber ") : at;
    return flags & OPERAND_RENAMABLE ? put(at, "renamable ") : at;
}

static char *put_tie(char *at, Operand operand)
{
    return put(write_number(put(at, "(tied-def "), operand.tied_def - 1), ")");
}

/* The class and the type that follow a virtual register. llc cannot read a type beside a tie. */
static char *put_suffixes(const Printer *printer, char *at, Operand operand, bool shows_class)
{
    if (shows_class)
        at = put_padded(printer->out, put(at, ":"), class_name(printer, operand.reg));
    if (operand.tied_def)
        return put_tie(at, operand);
    const Text *type = reg_rarities(operand.reg).type;
    return type ? put_text(printer->out, at, *type) : at;
}

/* An operand left of "=", and what follows it. */
static char *put_result(const Printer *printer, char *at, Operand result, bool is_last)
{
    at = pen_room(printer->out, at);
    if (result.flags != OPERAND_DEF)
        at = put_flags(at, result.flags & OPERAND_IMPLICIT ? result.flags
                                                           : result.flags & ~(unsigned)OPERAND_DEF);
    at = is_virtual(result) ? put_suffixes(printer, put_virtual(printer, at, result), result, true)
                            : put_value(printer, at, result);
    return is_last ? put(at, " = ") : put(at, ", ");
}

/* A def right of "=" shows its class if `registers:` does not give it, or the input's did. */
static bool shows_class_of_def(const Printer *printer, const Reg *reg)
{
    return reg_name(reg) || printer->terse ||
           (!printer->as_llc && printer->function->syntax->late_defs_show_class);
}

/* An operand after the opcode, and a separator. It shows the class of a register that is never
 * defined. */
HOT_PATH static char *put_operand(const Printer *printer, char *at, Operand operand)
{
    at = pen_room(printer->out, at);
    if (is_immediate(operand))
        return put(write_number(at, operand.value), ", ");
    if (operand.flags && is_register(operand))
        at = put_flags(at, operand.flags);
    if (is_virtual(operand)) {
        bool shows_class = !operand.reg->def_count ||
                           (is_def(operand) && shows_class_of_def(printer, operand.reg));
        at = put_suffixes(printer, put_virtual(printer, at, operand), operand, shows_class);
    } else {
        at = put_value(printer, at, operand);
        at = operand.tied_def ? put_tie(at, operand) : at;
    }
    return put(at, ", ");
}

static char *put_extra(const Printer *printer, char *at, Operand extra)
{
    extra.flags |= OPERAND_IMPLICIT;
    return put_operand(printer, at, extra);
}

static char *put_opcode(const Printer *printer, char *at, const Inst *inst, Text name)
{
    for (uint32_t flags = inst->flags; flags; flags &= flags - 1)
        at = put(put_text(printer->out, at, inst_flag_names[trailing_zeros(flags)]), " ");
    return put(op_of(inst) ? put_padded(printer->out, at, name) : put_text(printer->out, at, name),
               " ");
}

/* ---- Without a signature ---- */

/* llc demands $vcc where an opcode lists it, even in wave32, and narrows any implicit $vcc as it
 * reads. So $vcc is right for whatever might list it. */
static bool must_widen(const Printer *printer, Text opcode, Operand extra)
{
    return printer->widens_vcc && is_physical(extra) &&
           phys_equal(extra.phys, PHYS_WORDS(WORD_VCC, 1)) &&
           (text_starts_with(opcode, TEXT("V_")) || text_starts_with(opcode, TEXT("S_CBRANCH_")) ||
            (text_starts_with(opcode, TEXT("SI_")) && !text_contains(opcode, TEXT("RETURN"))));
}

static char *put_as_written(const Printer *printer, char *at, const Inst *inst, Text opcode)
{
    for (unsigned i = 0; i < inst->dst_count; i++)
        at = put_result(printer, at, inst->dst[i], i + 1 == inst->dst_count);
    at = put_opcode(printer, at, inst, opcode);
    unsigned commented = printer->as_llc && is_inline_assembly(opcode) ? 1 : inst->src_count;
    for (unsigned i = 0; i < inst->src_count; i++) {
        at = put_operand(printer, at, inst->src[i]);
        if (i == commented && is_immediate(inst->src[i])) {
            pen_up(printer->out, at - strlen(", "));
            commented = print_asm_comment(printer, inst, i);
            at = put(pen_down(printer->out), ", ");
        }
    }
    for (unsigned i = 0; i < inst->extra_count; i++) {
        Operand extra = inst->extra[i];
        if (must_widen(printer, opcode, extra))
            extra.phys = PHYS_WORDS(WORD_VCC, 2);
        at = put_extra(printer, at, extra);
    }
    return at;
}

/* ---- With a signature ---- */

static char *put_listed(const Printer *printer, char *at, const Inst *inst, const Listed *listed,
                        uint8_t flags)
{
    if (listed->named != NOT_NAMED)
        flags = (listed->is_def ? inst->dst : inst->src)[listed->named].flags;
    at = put_flags(pen_room(printer->out, at),
                   flags | OPERAND_IMPLICIT | (listed->is_def ? OPERAND_DEF : 0));
    memcpy(at, listed->name, sizeof listed->name);
    at += listed->name_length;
    /* llc narrows $vcc as it reads, but not in the DPP forms that it makes. */
    if (phys_state(listed->reg) == STATE_VCC && !printer->widens_vcc &&
        !(printer->as_llc && form_is_dpp(inst->form) && !inst->spelling) &&
        target_wave_size(&printer->function->target) == 32)
        at = put(at, "_lo");
    return put(at, ", ");
}

/* Which listed operand stands at this place among the implicit ones; listed_count for an extra. */
static unsigned listed_at(const Opcode *opcode, const Spelling *spelling, unsigned place)
{
    unsigned index = 0;
    while (index < opcode->listed_count && spelling->places[index] != place)
        index++;
    return index;
}

static char *put_implicit_operands(const Printer *printer, char *at, const Inst *inst,
                                   const Opcode *opcode, const Spelling *spelling)
{
    if (spelling && !form_equal(spelling->form, inst->form))
        spelling = NULL;
    bool is_placed = spelling && spelling->extra_count == inst->extra_count;
    const Operand *extra = inst->extra + opcode->has_old;
    unsigned listed_count = opcode->listed_count;
    unsigned count = listed_count + inst->extra_count - opcode->has_old;
    for (unsigned place = 0; place < count; place++) {
        unsigned index = is_placed ? listed_at(opcode, spelling, place) : place;
        at = index < listed_count ? put_listed(printer, at, inst, &opcode->listed[index],
                                               spelling ? spelling->flags[index] : 0)
                                  : put_extra(printer, at, *extra++);
    }
    return at;
}

/* The opcode implies its tie. */
static char *put_old(const Printer *printer, char *at, Operand old)
{
    old.tied_def = 0;
    return put_operand(printer, at, old);
}

static char *put_by_signature(const Printer *printer, char *at, const Inst *inst,
                              const Opcode *opcode)
{
    const FunctionSyntax *syntax = printer->function->syntax;
    const Spelling *spelling = inst->spelling ? syntax->spellings.items[inst->spelling - 1] : NULL;
    const Column *column = opcode->columns, *results_end = column + opcode->result_count;
    for (; column != results_end; column++) {
        Operand result = inst->dst[column->index];
        if (opcode->early_clobber && !column->index)
            result.flags |= OPERAND_EARLY_CLOBBER;
        at = put_result(printer, at, result, column + 1 == results_end);
    }
    at = put_opcode(printer, at, inst, opcode->name);
    for (const Column *end = opcode->columns + opcode->column_count; column != end; column++)
        at = column->role == ROLE_SOURCE ? put_operand(printer, at, inst->src[column->index])
             : column->role == ROLE_OLD
                 ? put_old(printer, at, inst->extra[0])
                 : put(write_number(at, field_value(opcode, *column, inst, spelling)), ", ");
    return put_implicit_operands(printer, at, inst, opcode, spelling);
}

SELDOM static char *put_with_sext_as_neg(const Printer *printer, char *at, const Inst *inst,
                                         const Opcode *opcode)
{
    Operand sources[MAX_SOURCES];
    Inst respelled = *inst;
    respelled.src = memcpy(sources, inst->src, inst->src_count * sizeof *sources);
    for (unsigned i = 0; i < inst->src_count; i++)
        if (sources[i].modifiers == MODIFIER_SEXT)
            sources[i].modifiers = MODIFIER_NEG;
    return put_by_signature(printer, at, &respelled, opcode);
}

/* ---- Instructions ---- */

static char *put_memory(const Printer *printer, char *at, Text memory)
{
    at = put(at, " :: ");
    if (!printer->as_llc)
        return put_text(printer->out, at, memory);
    pen_up(printer->out, at);
    print_memory_as_llc(printer, memory);
    return pen_down(printer->out);
}

char *put_inst(const Printer *printer, char *at, const Inst *inst)
{
    const Function *function = printer->function;
    Dialects dialect = newest_dialect(function->dialects);
    const Opcode *opcode =
        op_of(inst) ? opcodes_by_form(&function->syntax->codec->opcodes, inst->form, dialect)
                    : NULL;
    if (!opcode || !opcode->has_signature)
        at = put_as_written(printer, at, inst, opcode ? opcode->name : inst_name(inst));
    else if (dialect & WITH_SEXT_AS_NEG && inst->form.encoding == ENCODING_SDWA)
        at = put_with_sext_as_neg(printer, at, inst, opcode);
    else
        at = put_by_signature(printer, at, inst, opcode);

    /* A separator has followed the opcode and each operand. The last is not wanted. */
    const Annotations *annotations = inst->annotations;
    if (annotations && annotations->attachments.length)
        at = put_text(printer->out, at, annotations->attachments);
    else
        at -= at[-2] == ',' ? strlen(", ") : strlen(" ");
    return annotations && annotations->memory.length ? put_memory(printer, at, annotations->memory)
                                                     : at;
}

void mir_print_inst(Buffer *out, const Function *function, const Inst *inst)
{
    pen_up(out, put_inst(&(Printer){.out = out, .function = function}, pen_down(out), inst));
}

void mir_print_operand(Buffer *out, Operand operand)
{
    pen_up(out, put_value(&(Printer){.out = out}, pen_down(out), operand));
}
