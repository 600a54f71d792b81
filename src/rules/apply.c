/* From a match to a rewrite: the conditions that every pattern has, its own, and its drafts. */
#include "rules/apply.h"

#include "analysis/known_bits.h"
#include "rewrite/conditions.h"
#include "rewrite/cost.h"
#include "rewrite/encode.h"
#include "rewrite/match.h"
#include "rules/matcher.h"
#include "rules/synonyms.h"

#include <inttypes.h>

/* "a.rules:3: ", or nothing for a built-in rule. */
static const char *place_of(Rewrite *rw, const Pattern *pattern, uint32_t line)
{
    return pattern->file ? arena_format(rw->drafts, "%s:%u: ", pattern->file, line) : "";
}

/* ---- Expressions ---- */

static uint64_t known_fact(Rewrite *rw, FactKind kind, Operand value, unsigned width)
{
    Known known = known_bits_of(rewrite_known_bits(rw), value);
    if (known.width != width)
        known = known_nothing(width);
    return kind == FACT_KNOWN_ZEROS  ? known.zeros
           : kind == FACT_KNOWN_ONES ? known.ones
           : kind == FACT_KNOWN_MIN  ? known.min
                                     : known.max;
}

static uint64_t answer(const Match *match, Fact fact, unsigned width)
{
    Rewrite *rw = match->context;
    if (fact.kind >= FACT_FEATURE)
        return fact_of_machine(fact, rw->target, rw->function->mode);
    if (fact.kind == FACT_CONSTANT)
        return match->constants[fact.subject];
    const Variable *variable = &match->pattern->variables[fact.subject];
    Operand value = variable->statement == ABSENT
                        ? match->operands[fact.subject]
                        : value_of(match->insts[variable->statement]->dst[variable->result]);
    if (fact.kind == FACT_USES)
        return is_virtual(value) ? value.reg->use_count : 0;
    return known_fact(rw, fact.kind, value, width);
}

static uint64_t evaluate(const Match *match, const Expression *expression)
{
    const Term *term = expression->term;
    Bits inputs[MAX_TERM_INPUTS];
    for (uint32_t rest = term->inputs; rest; rest &= rest - 1) {
        unsigned i = trailing_zeros(rest);
        inputs[i] = (Bits){answer(match, expression->facts[i], term->input_widths[i])};
    }
    return term_evaluate_lane(term, 0, inputs).value;
}

/* ", where N is 3": the constants that it reads. */
static const char *constants_read(const Match *match, const Expression *expression)
{
    Rewrite *rw = match->context;
    Buffer words = {.arena = rw->drafts};
    for (uint32_t rest = expression->term->inputs; rest; rest &= rest - 1) {
        Fact fact = expression->facts[trailing_zeros(rest)];
        if (fact.kind != FACT_CONSTANT)
            continue;
        Text name = match->pattern->variables[fact.subject].name;
        uint64_t value = match->constants[fact.subject];
        buffer_format(&words, value < 256 ? "%s %.*s is %" PRIu64 : "%s %.*s is %#" PRIx64,
                      words.length ? " and" : ", where",
                      TEXT_ARGS(name.length ? name : TEXT("the operand")), value);
    }
    return buffer_text(&words).start;
}

static bool require_conditions(const Match *match)
{
    Rewrite *rw = match->context;
    const Pattern *pattern = match->pattern;
    for (unsigned i = 0; i < pattern->condition_count; i++) {
        const Expression *condition = &pattern->conditions[i];
        if (!evaluate(match, condition))
            return rewrite_is_explained(rw) &&
                   refuse(rw, NULL, "%s'%.*s' does not hold%s",
                          place_of(rw, pattern, condition->line), TEXT_ARGS(condition->text),
                          constants_read(match, condition));
    }
    return true;
}

/* ---- What every rewrite needs ---- */

/* The proof of a rule takes each operation in the form that a draft would have. */
static bool has_usual_high_half(const Rewrite *rw, const Inst *inst)
{
    return lane_bits(type_of_result(inst)) != 16 ||
           (inst->form.encoding != ENCODING_SDWA &&
            form_high_half(rw->target, inst->form) ==
                form_high_half(rw->target, draft_form(rw->target, op_of(inst))));
}

/* Records what the rewrite takes from a statement's sources. Only the root can read SCC. */
static bool require_sources(const Match *match, unsigned place)
{
    Rewrite *rw = match->context;
    const Statement *statement = &match->pattern->statements[place];
    const Inst *inst = match->insts[place];
    for (unsigned i = 0; i < statement->source_count; i++) {
        uint8_t number = statement->sources[i].variable;
        Operand source = value_of(matched_source(match, place, i));
        if (number == ABSENT || match->pattern->variables[number].is_constant ||
            match->pattern->variables[number].type == TYPE_SCC)
            continue;
        if (source.flags & OPERAND_UNDEF)
            return refuse(rw, inst, "%s is undefined", name_of(rw, source));
        if (!require_stable(rw, inst, source) ||
            !equal_sources(rw, source, match->operands[number]))
            return false;
    }
    return has_usual_high_half(rw, inst) && (inst == rw->anchor || look_through(rw, inst));
}

static bool require_rewritable(const Match *match)
{
    Rewrite *rw = match->context;
    const Pattern *pattern = match->pattern;
    const Inst *root = rw->anchor;
    if (def_of(root->dst[0]) != root)
        return refuse(rw, root, "%s is physical or has several defs", name_of(rw, root->dst[0]));
    if (pattern_root(pattern)->results[1] == ABSENT && !require_one_result(rw, root))
        return false;
    for (unsigned place = 0; place < pattern->matched_count; place++)
        if (!require_sources(match, place))
            return false;
    return !pattern->depends_on_mode || require_fixed_mode(rw);
}

/* ---- Drafts ---- */

static Operand operand_for(const Match *match, const Statement *statement, unsigned index)
{
    const Argument *argument = &statement->sources[index];
    Operand operand;
    if (argument->variable != ABSENT) {
        operand = match->operands[argument->variable];
    } else {
        const Rewrite *rw = match->context;
        Type type = statement_source_type(match->pattern, statement, index);
        uint64_t bits =
            argument->expression ? evaluate(match, argument->expression) : argument->number;
        operand = immediate(sign_extend(bits, type_bits(rw->target, type)));
    }
    operand.modifiers = argument->modifiers;
    return operand;
}

/* An operation that this GPU lacks is drafted as it is written, for commit to refuse. */
static Inst *draft_statement(const Match *match, const Statement *statement)
{
    Rewrite *rw = match->context;
    unsigned order;
    Op op = op_on_target(rw->target, statement, &order);
    Operand sources[MAX_SOURCES];
    for (unsigned i = 0; i < statement->source_count; i++)
        sources[source_orders[order][i]] = operand_for(match, statement, i);
    Inst *draft = draft_op(rw, op ? op : statement->op, sources, statement->source_count);
    draft->clamp = statement->clamp;
    draft->omod = statement->omod;
    if (operations[op].reads & STATE_MODE)
        draft->flags = rw->anchor->flags & INST_NOFPEXCEPT;
    for (unsigned i = 0; i < statement->source_count; i++)
        if (type_of_source(draft, i) == TYPE_MASK)
            draft_fit_class(rw, draft, &draft->src[i]);
    return draft;
}

static bool stage_value(Rewrite *rw, Operand value)
{
    Operand result = rw->anchor->dst[0];
    if (is_register(value) &&
        (operand_halves(value) != operand_halves(result) || (is_sgpr(result) && !is_sgpr(value))))
        return refuse(rw, NULL, "%s cannot be copied to %s", name_of(rw, value),
                      name_of(rw, result));
    return rewrite_to_value(rw, rw->anchor, value);
}

static bool stage_replacement(Match *match)
{
    Rewrite *rw = match->context;
    const Pattern *pattern = match->pattern;
    const Statement *last = &pattern->statements[pattern->statement_count - 1];
    for (const Statement *statement = pattern_root(pattern) + 1; statement != last; statement++) {
        Inst *draft = draft_statement(match, statement);
        match->operands[statement->results[0]] = rewrite_insert_before(rw, rw->anchor, draft);
        if (statement->results[1] != ABSENT) {
            draft->dst[1].flags &= (uint8_t)~OPERAND_DEAD;
            match->operands[statement->results[1]] = value_of(draft->dst[1]);
        }
    }
    return last->op == COPY ? stage_value(rw, operand_for(match, last, 0))
                            : rewrite_replace(rw, rw->anchor, draft_statement(match, last));
}

static bool require_payoff(Rewrite *rw, Payoff payoff)
{
    return payoff == PAYOFF_GAIN  ? require_gain(rw)
           : payoff == PAYOFF_TIE ? require_no_loss(rw)
                                  : require_encodable(rw);
}

/* ---- Attempts ---- */

static bool accept_match(Match *match)
{
    Rewrite *rw = match->context;
    const Pattern *pattern = match->pattern;
    rewrite_begin_rule(rw, pattern->rule, match->insts[pattern->matched_count - 1]);
    if (!require_conditions(match))
        return false;
    if (!pattern_is_query(pattern))
        return require_rewritable(match) && stage_replacement(match) &&
               require_payoff(rw, pattern->payoff) && rewrite_commit(rw);
    for (unsigned place = 0; place + 1 < pattern->matched_count; place++)
        match_writer(rw, match->insts[place]->dst[0]);
    rewrite_report_match(rw);
    return true;
}

static bool search(Rewrite *rw, const Pattern *pattern, const Inst *root, unsigned tolerated,
                   bool (*accept)(Match *))
{
    Match match; /* its arrays are large, and are not worth clearing */
    match.pattern = pattern;
    match.tolerated = tolerated;
    match.accept = accept;
    match.context = rw;
    return (!pattern->wave_size || pattern->wave_size == target_wave_size(rw->target)) &&
           match_pattern(&match, root);
}

bool pattern_apply(Rewrite *rw, const Pattern *pattern, const Inst *root)
{
    return search(rw, pattern, root, 0, accept_match);
}

/* ---- Near misses ---- */

/* A miss says little unless another instruction has matched, or only the modifiers are wrong. A
 * built-in rule needs both, since it just misses a great deal of ordinary code. */
static bool is_near(const Match *match)
{
    unsigned found = 0;
    for (unsigned place = 0; place < match->pattern->matched_count; place++)
        found += match->insts[place] != NULL;
    bool is_modified = match->miss.kind == MISS_MODIFIERS;
    return match->pattern->rule->is_loaded ? found > 1 || is_modified : found > 1 && is_modified;
}

static const char *word_miss(const Match *match)
{
    Rewrite *rw = match->context;
    const Miss *miss = &match->miss;
    if (miss->kind == MISS_MODIFIERS)
        return arena_format(rw->drafts, "%s %s", mention(rw, miss->inst),
                            miss->inst->clamp && !miss->statement->clamp
                                ? "clamps its result"
                                : "differs in a modifier, a selection or an extra operand");
    const char *source = name_of(rw, value_of(miss->source));
    uint8_t number = miss->argument->variable;
    if (miss->kind == MISS_CONSTANT)
        return arena_format(rw->drafts, "%s is not a constant", source);
    if (miss->kind == MISS_NUMBER)
        return arena_format(
            rw->drafts, "%s is not %" PRId64, source,
            sign_extend(miss->argument->number, miss->argument->number >> 32 ? 64 : 32));
    const Variable *variable = &match->pattern->variables[number];
    if (miss->kind == MISS_VALUE)
        return arena_format(rw->drafts, "%.*s would be both %s and %s", TEXT_ARGS(variable->name),
                            source, name_of(rw, match->operands[number]));
    return arena_format(rw->drafts, "%s is not the result of a %.*s", source,
                        TEXT_ARGS(op_name(match->pattern->statements[variable->statement].op)));
}

static bool accept_any(Match *match)
{
    (void)match;
    return true;
}

/* A pattern that also matches exactly has not missed. */
static bool accept_miss(Match *match)
{
    Rewrite *rw = match->context;
    const Pattern *pattern = match->pattern;
    const Miss *miss = &match->miss;
    if (!miss->kind || !is_near(match))
        return !miss->kind;
    if (search(rw, pattern, match->insts[pattern->matched_count - 1], 0, accept_any))
        return true;
    const Statement *statement = miss->statement;
    const Inst *culprit = miss->inst;
    if (miss->kind == MISS_OPERATION) {
        statement = &pattern->statements[pattern->variables[miss->argument->variable].statement];
        culprit = original_def(miss->source);
    }
    rewrite_begin_rule(rw, pattern->rule, match->insts[pattern->matched_count - 1]);
    refuse(rw, culprit, "%s%s", place_of(rw, pattern, statement->location.line), word_miss(match));
    return true;
}

void pattern_explain_miss(Rewrite *rw, const Pattern *pattern, const Inst *root)
{
    search(rw, pattern, root, pattern->rule->is_loaded ? ~0U : 1U << MISS_MODIFIERS, accept_miss);
}
