#include "rules/matcher.h"

#include "rewrite/match.h"
#include "rules/synonyms.h"

/* Orders of sources multiply. No sensible pattern comes near this. */
enum { MOST_STEPS = 4096 };

/* What has been settled so far. It is passed by value, so going back undoes it. */
typedef struct Progress {
    uint64_t variables; /* a bit for each that is bound */
    unsigned statements;
    bool has_missed;
} Progress;

Operand matched_source(const Match *match, unsigned statement, unsigned index)
{
    return match->insts[statement]->src[source_orders[match->orders[statement]][index]];
}

static bool tolerate(Match *match, Progress *progress, Miss miss)
{
    if (!(match->tolerated >> miss.kind & 1) || progress->has_missed)
        return false;
    match->miss = miss;
    return progress->has_missed = true;
}

/* Finds the instruction for the statement that defines a variable. */
static MissKind bind_def(Match *match, Progress *progress, const Variable *variable, Operand source)
{
    const Inst *def = original_def(source);
    unsigned place = variable->statement;
    if (!def || !orders_matching(&match->pattern->statements[place], op_of(def)) ||
        !same_value(def->dst[variable->result],
                    def == def_of(source) ? source : origin_of(source)) ||
        (progress->statements >> place & 1 && match->insts[place] != def))
        return MISS_OPERATION;
    match->insts[place] = def;
    progress->statements |= 1U << place;
    return MISS_NONE;
}

static MissKind bind(Match *match, Progress *progress, const Argument *argument, Type type,
                     Operand source)
{
    uint8_t number = argument->variable;
    uint64_t constant;
    if (number == ABSENT)
        return !match_number(source, type, &constant) ? MISS_CONSTANT
               : constant != argument->number         ? MISS_NUMBER
                                                      : MISS_NONE;
    const Variable *variable = &match->pattern->variables[number];
    if (variable->is_constant)
        return match_number(source, type, &match->constants[number]) ? MISS_NONE : MISS_CONSTANT;
    if (progress->variables >> number & 1)
        return same_value(origin_of(source), origin_of(match->operands[number])) ? MISS_NONE
                                                                                 : MISS_VALUE;
    progress->variables |= UINT64_C(1) << number;
    match->operands[number] = source;
    return variable->statement == ABSENT ? MISS_NONE : bind_def(match, progress, variable, source);
}

static bool has_same_settings(const Statement *statement, const Inst *inst)
{
    return inst->clamp == statement->clamp && inst->omod == statement->omod && !inst->immediate &&
           !inst->extra_count && !has_modifiers(inst->dst[0]) && !form_is_dpp(inst->form);
}

static bool bind_sources(Match *match, Progress *progress, unsigned place)
{
    const Statement *statement = &match->pattern->statements[place];
    const Inst *inst = match->insts[place];
    bool is_alike = has_same_settings(statement, inst);
    for (unsigned i = 0; i < statement->source_count; i++) {
        const Argument *argument = &statement->sources[i];
        Operand source = matched_source(match, place, i);
        is_alike &= source.modifiers == argument->modifiers && source.sel == SEL_DWORD;
        MissKind kind = bind(match, progress, argument,
                             statement_source_type(match->pattern, statement, i), value_of(source));
        if (kind && !tolerate(match, progress, (Miss){kind, statement, inst, argument, source}))
            return false;
    }
    return is_alike || tolerate(match, progress, (Miss){MISS_MODIFIERS, statement, inst});
}

/* Matches the first `count` statements, last first, so that each has been reached from a user. */
static bool match_statements(Match *match, unsigned count, Progress progress)
{
    if (!count) {
        match->miss.kind = progress.has_missed ? match->miss.kind : MISS_NONE;
        return match->accept(match);
    }
    unsigned place = count - 1;
    if (!(progress.statements >> place & 1)) {
        match->insts[place] = NULL;
        return match_statements(match, place, progress);
    }
    unsigned orders =
        orders_matching(&match->pattern->statements[place], op_of(match->insts[place]));
    for (; orders && match->steps_left; orders &= orders - 1) {
        Progress further = progress;
        match->steps_left--;
        match->orders[place] = (uint8_t)trailing_zeros(orders);
        if (bind_sources(match, &further, place) && match_statements(match, place, further))
            return true;
    }
    return false;
}

bool match_pattern(Match *match, const Inst *root)
{
    const Pattern *pattern = match->pattern;
    match->steps_left = MOST_STEPS;
    match->insts[pattern->matched_count - 1] = root;
    return match_statements(match, pattern->matched_count,
                            (Progress){.statements = 1U << (pattern->matched_count - 1)});
}
