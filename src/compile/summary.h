/* What a compile tells its user about the code that it chose. */
#ifndef GCNOPT_COMPILE_SUMMARY_H
#define GCNOPT_COMPILE_SUMMARY_H

#include "compile/choice.h"
#include "report/writer.h"

/* A note for each objection. */
void summary_print_notes(Writer *log, const char *file, const Listing *own, const Choice *choice);

/* A table for each function: llc's code beside that which is given. */
void summary_print_tables(Writer *log, const Listings *listings, const Choice *choice);

/* The same, as one more key of the object that -stats=json has written, if it has. */
void summary_add_json(Buffer *stats, const Listings *listings, const Choice *choice);

#endif
