/* The assembly that llc writes for a module, cut into its functions. */
#ifndef GCNOPT_COMPILE_LISTING_H
#define GCNOPT_COMPILE_LISTING_H

#include "base/vector.h"
#include "isa/target.h"

typedef enum Figure {
    FIGURE_INSTRUCTIONS,
    FIGURE_CYCLES,
    FIGURE_BYTES,
    FIGURE_VGPRS,
    FIGURE_SGPRS,
    FIGURE_SCRATCH,
    FIGURE_OCCUPANCY,
    FIGURE_COUNT
} Figure;

/* Of a figure that llc does not give, as it gives no occupancy for a function that is no kernel. */
enum { UNKNOWN_FIGURE = -1 };

typedef struct FinalFunction {
    Text name;
    Text text; /* from where the last one ended to the end of llc's comments on this one */
    bool is_kernel, makes_calls;
    int64_t figures[FIGURE_COUNT];
    int64_t most_vgprs; /* that it could have at the same occupancy */
} FinalFunction;

typedef struct Listing {
    VECTOR(FinalFunction) functions;
    Text trailer; /* data, metadata and debug information */
} Listing;

/* `gpu` serves if the assembly names none, and may be NULL. */
Listing listing_read(Arena *arena, Text assembly, const char *gpu);

/* The instruction on a line, less any comment; empty if it has none. */
Text listing_instruction(Text line);

/* Whether a block starts on this line. */
bool listing_starts_block(Text line);

/* What `.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"` says. All is empty if it is absent. */
typedef struct TargetId {
    Text triple, gpu, features;
} TargetId;

TargetId listing_target_id(Text assembly);

#endif
