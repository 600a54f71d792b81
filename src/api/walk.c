/* The public view of the current function. Its handles are the IR's objects, renamed. */
#include "api/session.h"

static const Inst *inst_behind(const GcnOptInst *handle)
{
    return (const Inst *)handle;
}

static const GcnOptInst *inst_handle(const Inst *inst)
{
    return (const GcnOptInst *)inst;
}

/* ---- Names ---- */

typedef enum Subject { FUNCTION_NAME, INST_OPCODE, INST_TEXT, REG_NAME } Subject;

typedef struct Wording {
    Subject subject;
    const void *handle;
    const char *result;
} Wording;

static bool put_into_words(Worker *worker, void *argument)
{
    Wording *wording = argument;
    const Function *function = worker->current.function;
    if (!function)
        return false;
    Buffer words = {.arena = &worker->function_arena};
    switch (wording->subject) {
    case FUNCTION_NAME:
        buffer_add(&words, function->name);
        break;
    case INST_OPCODE:
        inst_print_opcode(&words, wording->handle);
        break;
    case INST_TEXT:
        mir_print_inst(&words, function, wording->handle);
        break;
    case REG_NAME:
        mir_print_operand(&words, virtual_register((Reg *)wording->handle));
        break;
    }
    wording->result = buffer_text(&words).start;
    return true;
}

/* Empty if there is no current function, or no memory. */
static const char *words_for(GcnOpt *opt, Subject subject, const void *handle)
{
    Wording wording = {subject, handle, ""};
    session_try(opt, put_into_words, &wording);
    return wording.result;
}

const char *gcnopt_function_name(GcnOpt *opt)
{
    return words_for(opt, FUNCTION_NAME, NULL);
}

const char *gcnopt_inst_opcode(GcnOpt *opt, const GcnOptInst *inst)
{
    return words_for(opt, INST_OPCODE, inst);
}

const char *gcnopt_inst_text(GcnOpt *opt, const GcnOptInst *inst)
{
    return words_for(opt, INST_TEXT, inst);
}

const char *gcnopt_reg_name(GcnOpt *opt, const GcnOptReg *reg)
{
    return words_for(opt, REG_NAME, reg);
}

/* ---- Instructions ---- */

static const GcnOptInst *first_from_block(const GcnOpt *opt, uint32_t index)
{
    const Function *function = opt ? opt->worker.current.function : NULL;
    for (; function && index < function->blocks.count; index++)
        if (function->blocks.items[index]->first)
            return inst_handle(function->blocks.items[index]->first);
    return NULL;
}

const GcnOptInst *gcnopt_first_inst(const GcnOpt *opt)
{
    return first_from_block(opt, 0);
}

const GcnOptInst *gcnopt_next_inst(const GcnOpt *opt, const GcnOptInst *inst)
{
    const Inst *from = inst_behind(inst);
    return from->next ? inst_handle(from->next) : first_from_block(opt, from->block->index + 1);
}

unsigned gcnopt_inst_block(const GcnOptInst *inst)
{
    return inst_behind(inst)->block->number;
}

unsigned gcnopt_inst_line(const GcnOptInst *inst)
{
    return inst_behind(inst)->location.line;
}

/* ---- Defs and uses ---- */

/* Counts only the virtual operands whose OPERAND_DEF flag is as given. */
static const GcnOptReg *register_at(const Inst *inst, unsigned def_flag, unsigned index)
{
    FOR_EACH_OPERAND (operand, inst)
        if (is_virtual(*operand) && (operand->flags & OPERAND_DEF) == def_flag && index-- == 0)
            return (const GcnOptReg *)operand->reg;
    return NULL;
}

const GcnOptReg *gcnopt_inst_def(const GcnOptInst *inst, unsigned index)
{
    return register_at(inst_behind(inst), OPERAND_DEF, index);
}

const GcnOptReg *gcnopt_inst_use(const GcnOptInst *inst, unsigned index)
{
    return register_at(inst_behind(inst), 0, index);
}

const GcnOptInst *gcnopt_reg_def(const GcnOptReg *reg)
{
    return inst_handle(((const Reg *)reg)->def);
}

const GcnOptUse *gcnopt_first_use(const GcnOptReg *reg)
{
    return (const GcnOptUse *)((const Reg *)reg)->uses;
}

const GcnOptUse *gcnopt_next_use(const GcnOptUse *use)
{
    return (const GcnOptUse *)((const Use *)use)->next;
}

const GcnOptInst *gcnopt_use_inst(const GcnOptUse *use)
{
    return inst_handle(((const Use *)use)->user);
}
