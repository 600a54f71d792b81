/* What the files that read one rule share. */
#ifndef GCNOPT_RULES_PARSER_H
#define GCNOPT_RULES_PARSER_H

#include "isa/term/build.h"
#include "rules/lexer.h"
#include "rules/pattern.h"

typedef struct RuleParser {
    Lexer *lexer;
    Arena *arena;
    Pattern pattern; /* its arrays are those below, until it is finished */
    bool is_past_arrow;
    unsigned variant, variant_count; /* which of each A/B/C is being read, and of how many */

    Statement statements[2 * MAX_STATEMENTS];
    Variable variables[MAX_VARIABLES];
    Expression conditions[MAX_CONDITIONS];
    uint64_t read_variables; /* a bit for each */
} RuleParser;

/* ---- parse.c ---- */

/* Reads from just after a rule's name up to the next `rule`, taking this one of each A/B/C. Gives
 * the number of such variants, or 0 after a diagnostic. */
unsigned parse_pattern(Lexer *lexer, unsigned variant, Arena *arena, Pattern *pattern);

/* ABSENT if there is none. */
uint8_t find_variable(const RuleParser *parser, Text name);

/* Takes the name of a variable that is already bound. ABSENT after a diagnostic. */
uint8_t take_variable(RuleParser *parser);

/* ABSENT after a diagnostic. */
uint8_t add_variable(RuleParser *parser, Variable variable);

/* ---- statement.c ---- */

Variable constant_variable(Text name, Type place);

bool parse_statement(RuleParser *parser);

/* ---- expression.c ---- */

/* Whether it is in capitals, as the name of a constant is. */
bool is_constant_name(Text word);

bool parse_condition(RuleParser *parser);

/* A constant for a place of this type. One that asks nothing is a number. Before the arrow, any
 * other becomes a nameless variable, and the condition that it has this value. */
bool parse_constant(RuleParser *parser, Type type, Argument *argument);

#endif
