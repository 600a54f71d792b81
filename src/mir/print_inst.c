/* One instruction, with its operands back in MIR's order. */
#include "base/bits.h"
#include "mir/fields.h"
#include "mir/mir.h"
#include "mir/printer.h"

/* ---- Operands ---- */

void print_register_name(Buffer *out, const Reg *reg, uint32_t number)
{
    buffer_add_char(out, '%');
    if (reg->name)
        buffer_add(out, *reg->name);
    else
        buffer_add_number(out, number);
}

void print_value(const Printer *printer, Operand operand)
{
    Buffer *out = printer->out;
    switch (operand.kind) {
    case OPERAND_NONE:
        break;
    case OPERAND_VIRTUAL:
        print_register_name(out, operand.reg, register_number(printer, operand.reg));
        if (operand.sub.halves) {
            buffer_add_char(out, '.');
            subreg_print(out, operand.sub);
        }
        break;
    case OPERAND_PHYSICAL:
        buffer_add_char(out, '$');
        phys_print(out, operand.phys);
        break;
    case OPERAND_IMMEDIATE:
        buffer_add_number(out, operand.value);
        break;
    case OPERAND_BLOCK:
        buffer_add_string(out, "%bb.");
        buffer_add_number(out, block_number(printer, operand.block));
        break;
    case OPERAND_SUBREG_INDEX:
        buffer_add_string(out, "%subreg.");
        subreg_print(out, operand.sub);
        break;
    default:
        if (operand.kind == OPERAND_FRAME_INDEX && printer->as_llc)
            print_frame_index_as_llc(printer, *operand.text);
        else
            buffer_add(out, *operand.text);
    }
}

typedef enum Side { LEFT_OF_EQUALS, RIGHT_OF_OPCODE } Side;

static void print_flags(Buffer *out, unsigned flags, Side side)
{
    if (flags & OPERAND_IMPLICIT && flags & OPERAND_DEF)
        buffer_add_string(out, "implicit-def ");
    else if (flags & OPERAND_IMPLICIT)
        buffer_add_string(out, "implicit ");
    else if (flags & OPERAND_DEF && side == RIGHT_OF_OPCODE)
        buffer_add_string(out, "def ");
    if (flags & OPERAND_INTERNAL)
        buffer_add_string(out, "internal ");
    if (flags & OPERAND_DEAD)
        buffer_add_string(out, "dead ");
    if (flags & OPERAND_KILLED)
        buffer_add_string(out, "killed ");
    if (flags & OPERAND_UNDEF)
        buffer_add_string(out, "undef ");
    if (flags & OPERAND_EARLY_CLOBBER)
        buffer_add_string(out, "early-clobber ");
    if (flags & OPERAND_RENAMABLE)
        buffer_add_string(out, "renamable ");
}

/* A class goes where the register is defined left of "=", or everywhere if it never is defined.
 * Nothing else lists the class of a register with a name, so each of its defs has it. */
static bool shows_class(const Printer *printer, Operand operand, Side side)
{
    return side == LEFT_OF_EQUALS || !operand.reg->def_count ||
           (operand.reg->name && is_def(operand) && !printer->as_llc);
}

static void print_operand(const Printer *printer, Operand operand, Side side)
{
    Buffer *out = printer->out;
    if (operand.flags && is_register(operand))
        print_flags(out, operand.flags, side);
    print_value(printer, operand);
    if (is_virtual(operand) && shows_class(printer, operand, side)) {
        buffer_add_char(out, ':');
        buffer_add(out, operand.reg->class->name);
    }
    if (operand.tied_def) {
        buffer_add_string(out, "(tied-def ");
        buffer_add_number(out, operand.tied_def - 1);
        buffer_add_char(out, ')');
    } else if (is_virtual(operand) && operand.reg->type) {
        buffer_add(out, *operand.reg->type);
    }
}

/* ---- Lines ---- */

typedef struct Line {
    const Printer *printer;
    const Inst *inst;
    bool has_operand; /* after the opcode, so far */
} Line;

static void print_result(const Line *line, Operand result, bool is_last)
{
    print_operand(line->printer, result, LEFT_OF_EQUALS);
    if (is_last)
        buffer_add_string(line->printer->out, " = ");
    else
        buffer_add_string(line->printer->out, ", ");
}

static void print_opcode(const Line *line, Text name)
{
    Buffer *out = line->printer->out;
    for (uint32_t flags = line->inst->flags; flags; flags &= flags - 1) {
        buffer_add(out, inst_flag_names[trailing_zeros(flags)]);
        buffer_add_char(out, ' ');
    }
    buffer_add(out, name);
}

static void print_separator(Line *line)
{
    if (line->has_operand)
        buffer_add_string(line->printer->out, ", ");
    else
        buffer_add_char(line->printer->out, ' ');
    line->has_operand = true;
}

static void print_explicit(Line *line, Operand operand)
{
    print_separator(line);
    print_operand(line->printer, operand, RIGHT_OF_OPCODE);
}

static void print_implicit(Line *line, Operand operand)
{
    operand.flags |= OPERAND_IMPLICIT;
    print_explicit(line, operand);
}

/* ---- Without a signature ---- */

/* llc demands $vcc where an opcode lists it, even in wave32, and narrows any implicit $vcc as it
 * reads. So $vcc is right for whatever might list it. */
static bool must_widen(const Printer *printer, Text opcode, Operand extra)
{
    return is_physical(extra) && phys_equal(extra.phys, PHYS_WORDS(WORD_VCC, 1)) &&
           printer->widens_vcc &&
           (text_starts_with(opcode, TEXT("V_")) || text_starts_with(opcode, TEXT("S_CBRANCH_")) ||
            (text_starts_with(opcode, TEXT("SI_")) && !text_contains(opcode, TEXT("RETURN"))));
}

static void print_as_written(Line *line, Text opcode)
{
    const Inst *inst = line->inst;
    for (unsigned i = 0; i < inst->dst_count; i++)
        print_result(line, inst->dst[i], i + 1 == inst->dst_count);
    print_opcode(line, opcode);
    unsigned commented = line->printer->as_llc && is_inline_assembly(opcode) ? 1 : inst->src_count;
    for (unsigned i = 0; i < inst->src_count; i++) {
        print_explicit(line, inst->src[i]);
        if (i == commented && is_immediate(inst->src[i]))
            commented = print_asm_comment(line->printer->out, inst, i);
    }
    for (unsigned i = 0; i < inst->extra_count; i++) {
        Operand extra = inst->extra[i];
        if (must_widen(line->printer, opcode, extra))
            extra.phys = PHYS_WORDS(WORD_VCC, 2);
        print_implicit(line, extra);
    }
}

/* ---- With a signature ---- */

static void print_listed(Line *line, Listed listed, uint8_t flags)
{
    const Inst *inst = line->inst;
    Operand operand = physical_register(listed.reg);
    if (listed.named != NOT_NAMED)
        flags = (listed.is_def ? inst->dst : inst->src)[listed.named].flags;
    operand.flags = flags | (listed.is_def ? OPERAND_DEF : 0);
    if (phys_state(listed.reg) == STATE_VCC && !line->printer->widens_vcc)
        operand.phys = phys_mask(&line->printer->function->target, WORD_VCC);
    print_implicit(line, operand);
}

/* Which listed operand stands at this place among the implicit ones; listed_count for an extra. */
static unsigned listed_at(const Opcode *opcode, const Spelling *spelling, unsigned place)
{
    unsigned index = 0;
    while (index < opcode->listed_count && spelling->places[index] != place)
        index++;
    return index;
}

static void print_implicit_operands(Line *line, const Opcode *opcode, const Spelling *spelling)
{
    const Inst *inst = line->inst;
    if (spelling && !form_equal(spelling->form, inst->form))
        spelling = NULL;
    bool is_placed = spelling && spelling->extra_count == inst->extra_count;
    const Operand *extra = inst->extra;
    for (unsigned place = 0; place < (unsigned)opcode->listed_count + inst->extra_count; place++) {
        unsigned index = is_placed ? listed_at(opcode, spelling, place) : place;
        if (index < opcode->listed_count)
            print_listed(line, opcode->listed[index], spelling ? spelling->flags[index] : 0);
        else
            print_implicit(line, *extra++);
    }
}

static void print_by_signature(Line *line, const Opcode *opcode)
{
    const Inst *inst = line->inst;
    const FunctionSyntax *syntax = line->printer->function->syntax;
    const Spelling *spelling = inst->spelling ? syntax->spellings.items[inst->spelling - 1] : NULL;
    for (unsigned i = 0; i < opcode->result_count; i++) {
        Operand result = inst->dst[opcode->columns[i].index];
        if (opcode->early_clobber && !i)
            result.flags |= OPERAND_EARLY_CLOBBER;
        print_result(line, result, i + 1 == opcode->result_count);
    }
    print_opcode(line, opcode->name);
    for (unsigned i = opcode->result_count; i < opcode->column_count; i++) {
        Column column = opcode->columns[i];
        if (column.role == ROLE_SOURCE) {
            print_explicit(line, inst->src[column.index]);
        } else {
            print_separator(line);
            buffer_add_number(line->printer->out, field_value(opcode, column, inst, spelling));
        }
    }
    print_implicit_operands(line, opcode, spelling);
}

/* ---- Instructions ---- */

static void print_annotations(Line *line, const Annotations *annotations)
{
    if (annotations->attachments.length) {
        print_separator(line);
        buffer_add(line->printer->out, annotations->attachments);
    }
    if (annotations->memory.length) {
        buffer_add_string(line->printer->out, " :: ");
        if (line->printer->as_llc)
            print_memory_as_llc(line->printer, annotations->memory);
        else
            buffer_add(line->printer->out, annotations->memory);
    }
}

void print_inst(const Printer *printer, const Inst *inst)
{
    Line line = {printer, inst, false};
    const Opcode *opcode =
        op_of(inst) ? opcodes_by_form(printer->function->syntax->opcodes, inst->form) : NULL;
    if (opcode && opcode->has_signature)
        print_by_signature(&line, opcode);
    else
        print_as_written(&line, opcode ? opcode->name : *inst->name);
    if (inst->annotations)
        print_annotations(&line, inst->annotations);
}

void mir_print_inst(Buffer *out, const Function *function, const Inst *inst)
{
    print_inst(&(Printer){.out = out, .function = function}, inst);
}

void mir_print_operand(Buffer *out, Operand operand)
{
    print_value(&(Printer){.out = out}, operand);
}
