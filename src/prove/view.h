/* A function as it would be after some changes, without making them. With none, it is the function
 * as it stands.
 *
 * An instruction is known by its own address even if it is replaced, and an inserted one by its
 * draft's. */
#ifndef GCNOPT_PROVE_VIEW_H
#define GCNOPT_PROVE_VIEW_H

#include "base/table.h"
#include "rewrite/record.h"

/* Half a word of a register: of a virtual one, or with no `reg` of the physical ones. */
typedef struct Unit {
    const Reg *reg;
    uint64_t half;
} Unit;

/* Unit `index` of a register operand. */
static inline Unit unit_of(Operand operand, unsigned index)
{
    return is_virtual(operand) ? (Unit){operand.reg, operand.sub.offset + index}
                               : (Unit){NULL, operand.phys.first + index};
}

static inline bool operand_has_unit(Operand operand, Unit unit)
{
    Unit first = unit_of(operand, 0);
    return is_register(operand) && first.reg == unit.reg &&
           unit.half - first.half < operand_halves(operand);
}

static inline bool unit_is_vector(Unit unit)
{
    return unit.reg ? unit.reg->class->banks != BANK_SGPR : unit.half >= (uint64_t)2 * WORD_VGPR0;
}

static inline bool unit_is_exec(Unit unit)
{
    return !unit.reg && unit.half / 4 == WORD_EXEC / 2;
}

/* Whether it has one value wherever it is read. */
static inline bool unit_is_stable(Unit unit)
{
    return unit.reg && (unit.reg->def || !unit.reg->def_count);
}

/* For a unit that is not stable. Only VCC and SCC are sure to be listed where they are live. */
bool may_be_live_in(const Block *block, Unit unit);

typedef enum Stage { BEFORE, AFTER, STAGES } Stage;

typedef struct View {
    Arena *arena;
    const Function *function;
    Table links, defs, forwards; /* by address */
} View;

View view_of(Arena *arena, const Function *function, const Change *changes, size_t count);

/* The neighbour of `inst`, or with NULL the end of the block from which a walk starts. */
const Inst *view_step(const View *view, const Block *block, const Inst *inst, Direction direction);

const Block *view_block(const View *view, const Inst *inst);

/* What it says: its draft, if it is replaced. */
const Inst *view_content(const View *view, const Inst *inst);

/* Of a register that has one def. NULL if it has lost that. */
const Inst *view_def(const View *view, const Reg *reg);

/* What an instruction that names this unit really reads. */
Unit view_forward(const View *view, Unit unit);

#endif
