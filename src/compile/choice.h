/* The one place that decides, for each function, between llc's code and ours. */
#ifndef GCNOPT_COMPILE_CHOICE_H
#define GCNOPT_COMPILE_CHOICE_H

#include "compile/listing.h"

typedef struct Listings {
    Listing own;     /* llc's uninterrupted compile */
    Listing control; /* through MIR, with llc's passes */
    Listing ours;    /* through MIR, with ours */
} Listings;

typedef struct Choice {
    const char *objection;   /* to ours for the whole module; or NULL, and then */
    const char **objections; /* to ours for each function, or NULL */
    uint32_t objection_count;
    Text assembly; /* of the chosen functions, unless all are llc's */
} Choice;

Choice choose_code(Arena *arena, const Listings *listings);

static inline bool chooses_ours(const Choice *choice, uint32_t function)
{
    return !choice->objection && !choice->objections[function];
}

#endif
