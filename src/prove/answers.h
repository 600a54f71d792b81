/* The answers that solvers have given, by the text of the query. Most rewrites differ from an
 * earlier one only in their registers, and so ask the same. Threads may share one. */
#ifndef GCNOPT_PROVE_ANSWERS_H
#define GCNOPT_PROVE_ANSWERS_H

#include "prove/solver.h"

typedef struct Answers Answers;

Answers *answers_new(Arena *arena);

/* ANSWER_NONE if it is not there. */
Answer answers_find(Answers *answers, Text query);

/* `arena` must last as long as the answers are used. Past a fixed size, nothing more is kept. */
void answers_add(Answers *answers, Arena *arena, Text query, Answer answer);

#endif
