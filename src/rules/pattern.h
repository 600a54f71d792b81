/* One rule of a rule file, as it has been read: instructions to match, conditions, and instructions
 * to put in their place. docs/rule-files.md has the format. */
#ifndef GCNOPT_RULES_PATTERN_H
#define GCNOPT_RULES_PATTERN_H

#include "isa/meaning.h"
#include "rewrite/rule.h"

enum {
    MAX_STATEMENTS = 12, /* on each side of the arrow */
    MAX_CONDITIONS = 32,
    MAX_VARIABLES = 64,
    ABSENT = UINT8_MAX, /* in place of a variable's or a statement's number */
};

/* A %value or a CONSTANT. A 16-bit value is the 32-bit register that holds it. */
typedef struct Variable {
    Text name;         /* empty for a constant that is written as an expression */
    uint8_t type;      /* TYPE_B16 (of a constant), TYPE_B32, TYPE_B64, TYPE_MASK or TYPE_SCC */
    uint8_t statement; /* that defines it, or ABSENT */
    uint8_t result;    /* which of that statement's results it is */
    bool is_constant;
    bool is_uniform; /* the same in all lanes, wherever the rule can apply */
    bool is_pinned;  /* to `pin`, by a condition that is just `K == number`; for the index */
    uint64_t pin;
} Variable;

/* What an expression can ask. */
typedef enum FactKind {
    FACT_CONSTANT, /* the subject of these is a variable */
    FACT_KNOWN_ZEROS,
    FACT_KNOWN_ONES,
    FACT_KNOWN_MIN,
    FACT_KNOWN_MAX,
    FACT_USES,

    FACT_FEATURE, /* the subject is a Feature */
    FACT_GENERATION,
    FACT_WAVE_SIZE,

    FACT_IEEE,
    FACT_DX10_CLAMP,
    FACT_F32_DENORMALS,
    FACT_F64_F16_DENORMALS,
} FactKind;

typedef struct Fact {
    uint8_t kind; /* FactKind */
    uint8_t subject;
} Fact;

/* Input n of the term is facts[n]. A condition gives one bit. */
typedef struct Expression {
    const Term *term;
    const Fact *facts;
    Text text;
    uint32_t line;
} Expression;

/* A source: a variable, or else an expression (only after the arrow), or else a number. */
typedef struct Argument {
    uint8_t variable;
    uint8_t modifiers; /* Modifier bits */
    const Expression *expression;
    uint64_t number;
} Argument;

/* One instruction. `%r = %x` and `%r = 0` are a COPY. */
typedef struct Statement {
    Op op;
    uint8_t results[MAX_RESULTS]; /* variables, or ABSENT */
    uint8_t source_count;
    uint8_t omod; /* Omod */
    bool clamp;
    Argument sources[MAX_SOURCES];
    Location location;
} Statement;

/* What the cost model must find. */
typedef enum Payoff { PAYOFF_GAIN, PAYOFF_TIE, PAYOFF_LOSS } Payoff;

typedef struct Pattern {
    const Rule *rule; /* shared by the patterns of one name */
    const char *file;
    Location location;

    /* Those to match, of which the last is the root; then the replacement, whose last has the
     * root's results. Each reads only what comes before it. */
    const Statement *statements;
    unsigned matched_count, statement_count;
    const Variable *variables;
    unsigned variable_count;
    const Expression *conditions;
    unsigned condition_count;

    Payoff payoff;
    unsigned wave_size; /* if it takes a lane mask for a number of this size; else 0 */
    bool depends_on_mode;
} Pattern;

static inline const Statement *pattern_root(const Pattern *pattern)
{
    return &pattern->statements[pattern->matched_count - 1];
}

static inline bool pattern_is_query(const Pattern *pattern)
{
    return pattern->statement_count == pattern->matched_count;
}

/* A COPY reads what the root gives. */
Type statement_source_type(const Pattern *pattern, const Statement *statement, unsigned index);

/* The bits of a constant in a place of this type. */
static inline unsigned constant_bits(Type type)
{
    return type == TYPE_MASK ? 64 : lane_bits(type);
}

/* Of a kind from FACT_FEATURE on. */
uint64_t fact_of_machine(Fact fact, const Target *target, FpMode mode);

#endif
