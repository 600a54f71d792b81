/* A region, run on symbolic values along all its paths at once. */
#ifndef GCNOPT_PROVE_REGION_RUN_H
#define GCNOPT_PROVE_REGION_RUN_H

#include "interp/equiv.h"
#include "prove/implication.h"
#include "prove/region.h"
#include "prove/unknown.h"

/* An instruction that is not computable, where it runs. */
typedef struct Occurrence {
    const Inst *inst;
    Ref path;   /* 1 bit: the wave gets here */
    Ref active; /* 1 bit: and this lane is active */
    Givens givens;
    Symbolic digest;
} Occurrence;

/* An edge out of the region. */
typedef struct Exit {
    const Block *from, *to;
    Ref path;          /* 1 bit: the wave takes it */
    Ref exec, leaving; /* the lanes that are active after the block's terminators, and before */
} Exit;

/* One write of a unit, over the earlier ones. */
typedef struct Layer {
    Unit unit;
    Half half;
    Ref guard;
    const struct Layer *below;
} Layer;

typedef struct RegionRun {
    /* Set these, and zero the rest. */
    Executor executor; /* but for `read` */
    const View *view;
    const Region *region;
    Implications *implications;
    Author author;
    /* May give another name to a value for a register, if that is the same. It may be NULL. */
    Symbolic (*rename)(void *context, const Layer *layer);
    void *context;

    VECTOR(Occurrence) effects; /* which must happen, in order */
    VECTOR(Occurrence) loads;
    VECTOR(Exit) exits;
    Ref has_undefined_control; /* 1 bit: undefined bits decide a branch or EXEC */
    Ref is_unreachable;        /* 1 bit: no wave enters the region with these inputs */
    bool reads_mode;
    const char *obstacle; /* why it could not be run; or NULL */

    Table layers; /* the latest of each Unit */
    Ref path, exec;
} RegionRun;

void region_run(RegionRun *run);

/* What a physical register's word holds on entry; NO_REF if that has not been read. */
Ref entry_word(const Graph *graph, unsigned word);

/* What a unit now holds, wherever `condition` (1 bit) is true. */
Half region_read(const RegionRun *run, Unit unit, Ref condition);

#endif
