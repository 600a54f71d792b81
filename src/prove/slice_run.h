/* What one sighting sees, before and after: symbolically, and then in the interpreter. */
#ifndef GCNOPT_PROVE_SLICE_RUN_H
#define GCNOPT_PROVE_SLICE_RUN_H

#include "analysis/known.h"
#include "prove/goal.h"
#include "prove/slice.h"
#include "prove/unknown.h"

/* Where a unit's value came from: a step's write, or else an unknown. */
typedef struct Read {
    Unit unit;
    const struct Step *step;
    const Write *write;
    Ref unknown;
    unsigned offset;
} Read;

/* One instruction of the slice on one side, or the sighting itself. */
typedef struct Step {
    Executor executor;
    struct SliceRun *run;
    Stage stage;
    const Block *block;
    const Inst *inst;
    bool is_done;
    VECTOR(Read) reads;
    Wave *written; /* by the replay, for each write */
} Step;

/* A word that comes from outside the slice. */
typedef struct Leaf {
    Ref unknown;
    Unit unit;
} Leaf;

typedef struct SliceRun {
    Slice *slice;
    const Attempt *attempt;
    const Sighting *sighting;
    Graph *graph;
    Table steps[STAGES];
    VECTOR(Step *) in_order; /* each after those that it reads from */
    Step *seen[STAGES];
    Given given[STAGES];
    VECTOR(Leaf) leaves;
    Ref exec;
    Ref facts; /* 1 bit: what the rule may have known holds */
    unsigned depth;
    bool reads_mode;
    Comparison refutation;
} SliceRun;

/* 1 bit: the sighting can tell the two sides apart. The first three fields must be set. */
Ref slice_run(SliceRun *run, Arena *arena);

/* 1 bit: x has these bits and lies in these ranges. */
Ref known_holds(Graph *graph, const Known *known, Ref x);

/* A Replay, whose context is the run. It fills in the refutation. */
bool slice_replay(void *context, Solver *solver, const Query *query);

#endif
