/* Rules, and the passes that are lists of them.
 *
 * A rule sees the function as const. It matches, tests its conditions and stages its changes (see
 * rewrite.h), then returns true; the driver commits all of them or none. A rule that does not match
 * returns false. One that matches but may not fire returns refuse(...), with the reason. */
#ifndef GCNOPT_REWRITE_RULE_H
#define GCNOPT_REWRITE_RULE_H

#include "ir/ir.h"

typedef struct Rewrite Rewrite;

typedef enum RuleScope {
    RULE_ALWAYS,
    RULE_NOT_IN_LLC, /* llc 22 lacks it, so -as-llc switches it off */
    RULE_LLC_HABIT,  /* harmless, but of no use except to match llc 22: only -as-llc runs it */
} RuleScope;

typedef struct Rule {
    const char *name;
    const char *summary; /* one line, for -list-rules and the rule reference */

    /* Exactly one of these. at_use rules that stand together take turns at each use of the
     * instruction's first result, until one fires. at_function runs before the pass's walk, and
     * calls rewrite_begin and rewrite_commit itself. */
    bool (*at_inst)(Rewrite *rw, const Inst *inst);
    bool (*at_use)(Rewrite *rw, const Inst *def, const Use *use);
    void (*at_function)(Rewrite *rw, const Function *function);

    /* It is tried on instructions with one of these operations or one of these traits. With
     * neither given, it is tried on all. An at_function rule runs only if the function has had one
     * of the operations. */
    const Op *ops;
    Traits traits;
    /* The same, for the users that an at_use rule is tried on. */
    const Op *users;
    Traits user_traits;

    /* Rules that stand together and share a function are the cases of one algorithm, named apart so
     * that each can be counted and switched off. It is tried once, and calls rewrite_choose_case.
     */
    uint8_t case_id;

    RuleScope scope;
    /* How many instructions llc 22 scans before it gives up, and -as-llc with it; 0 for no limit.
     * It scans from a move to its user for a write of EXEC, and to see that VCC is free. */
    uint8_t llc_exec_scan, llc_vcc_scan;
    bool excuses_frame_index; /* its drafts may have one where no literal fits, as llc's may */

    /* A rule from a rule file has only its name, its summary and these. */
    bool is_loaded; /* the file is the user's */
    bool is_query;
} Rule;

/* The rules of one file, in the order in which they are tried. */
typedef struct RuleSet {
    const Rule *rules;
    size_t count;
} RuleSet;

#define RULE_SET(array) {array, COUNT_OF(array)}

/* The rule files that are built into a pass. */
typedef struct EmbeddedRules {
    RuleSet rules; /* one for each name */
    Text text;     /* of them all, with a newline before and after */
} EmbeddedRules;

typedef enum Walk {
    WALK_LAYOUT,
    WALK_DEPTH_FIRST, /* reachable blocks only */
    WALK_DOMINATORS,  /* reachable blocks only, in preorder of the dominator tree */
    WALK_BACKWARD,    /* users before what they use */
} Walk;

typedef struct Pass {
    const char *name;
    const char *summary;
    const RuleSet *const *sets; /* ends in NULL; they hold at most 64 rules in C */
    /* Or NULL. The user's rule files go to the pass that has some. At each instruction, theirs are
     * tried first, then these, then the sets. */
    const EmbeddedRules *rule_files;
    Walk walk;
    Features needs;   /* without these no rule can fire, so it runs only to explain that */
    bool settles;     /* revisits whatever a rewrite touches, until no rule fires */
    bool weighs;      /* its walk commits only what the cost model finds cheaper */
    bool erases_dead; /* erases what each rewrite leaves unused; llc's passes leave it */
} Pass;

#define SETS(...) ((const RuleSet *const[]){__VA_ARGS__, NULL})

#endif
