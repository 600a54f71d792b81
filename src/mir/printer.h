/* What the parts of the printer share. */
#ifndef GCNOPT_MIR_PRINTER_H
#define GCNOPT_MIR_PRINTER_H

#include "mir/opcodes.h"
#include "mir/syntax.h"

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool as_llc, simplify;
} Printer;

/* `number` is ignored if the register has a name. */
void print_register_name(Buffer *out, const Reg *reg, uint32_t number);

/* llc numbers registers in order of first mention, and blocks in layout order. */
static inline uint32_t register_number(const Printer *printer, const Reg *reg)
{
    return printer->as_llc ? reg->index : reg->number;
}

static inline uint32_t block_number(const Printer *printer, const Block *block)
{
    return printer->as_llc ? block->index : block->number;
}

/* An operand by itself, with no flags, class or type. */
void print_value(const Printer *printer, Operand operand);
void print_inst(const Printer *printer, const Inst *inst);

#endif
