/* Refusals, and the words for their reasons. */
#include "mir/mir.h"
#include "rewrite/rewrite.h"

bool refuse(Rewrite *rw, const Inst *culprit, const char *format, ...)
{
    const Observer *observer = &rw->driver->observer;
    if (!rewrite_is_explained(rw))
        return false;
    Buffer reason = {.arena = rw->drafts};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&reason, format, arguments);
    va_end(arguments);
    Attempt attempt = {rw->function, rw->pass, rw->rule, rw->anchor};
    observer->refusal(observer->context, &attempt, culprit, buffer_text(&reason).start);
    return false;
}

const char *name_of(Rewrite *rw, Operand operand)
{
    if (!rewrite_is_explained(rw))
        return "";
    if (rewrite_find_new(rw, operand))
        return "a new register";
    Buffer name = {.arena = rw->drafts};
    mir_print_operand(&name, operand);
    return buffer_text(&name).start;
}

const char *opcode_of(Rewrite *rw, const Inst *inst)
{
    if (!rewrite_is_explained(rw))
        return "";
    Buffer name = {.arena = rw->drafts};
    inst_print_opcode(&name, inst);
    return buffer_text(&name).start;
}

const char *mention(Rewrite *rw, const Inst *inst)
{
    if (!rewrite_is_explained(rw))
        return "";
    Text name = inst_name(inst);
    Buffer words = {.arena = rw->drafts};
    buffer_add_string(&words, "the ");
    buffer_add(&words, name);
    buffer_add_string(&words, " on line ");
    buffer_add_number(&words, inst->location.line);
    return buffer_text(&words).start;
}

const char *state_name(States state)
{
    return state & STATE_VCC ? "VCC" : "SCC";
}
