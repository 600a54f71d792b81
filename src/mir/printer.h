/* What the parts of the printer share. */
#ifndef GCNOPT_MIR_PRINTER_H
#define GCNOPT_MIR_PRINTER_H

#include "mir/opcodes.h"
#include "mir/pen.h"
#include "mir/syntax.h"

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool as_llc, simplify;
    bool widens_vcc; /* it is wave32, and llc must be able to read the output */
    bool terse;
} Printer;

/* llc numbers registers in order of first mention, and blocks in layout order. */
static inline uint32_t register_number(const Printer *printer, const Reg *reg)
{
    return printer->as_llc ? reg->index : reg->number;
}

static inline uint32_t block_number(const Printer *printer, const Block *block)
{
    return printer->as_llc ? block->index : block->number;
}

static inline Text class_name(const Printer *printer, const Reg *reg)
{
    Dialects dialects = printer->function->dialects;
    return (dialects & LLVM_22 ? reg->class : class_in_dialects(reg->class, dialects))->name;
}

/* An operand by itself, with no flags, class or type. */
char *put_value(const Printer *printer, char *at, Operand operand);
char *put_inst(const Printer *printer, char *at, const Inst *inst);

/* print_as_llc.c */

OUT_OF_LINE void print_frame_index_as_llc(const Printer *printer, Text text);
OUT_OF_LINE void print_memory_as_llc(const Printer *printer, Text memory);

/* Explains source `index` of inline assembly, which is 1 or the head of a group of operands.
 * Returns the index of the next such source. */
OUT_OF_LINE unsigned print_asm_comment(const Printer *printer, const Inst *inst, unsigned index);

#endif
