/* What makes the result the same on any number of threads.
 *
 * Workers take the input in batches of functions. The oldest unfinished batch has the turn, and
 * only the holder of the turn touches the output, the log and the totals. A worker that is ahead
 * either defers an action, or waits. Whoever finishes the oldest batch also performs the deferred
 * actions of the finished ones that follow. */
#ifndef GCNOPT_API_TURNS_H
#define GCNOPT_API_TURNS_H

#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct GcnOpt GcnOpt;
typedef struct Input Input;
typedef struct Worker Worker;
typedef struct Batch Batch;

typedef struct Turns {
    pthread_mutex_t lock; /* of the list of batches */
    pthread_cond_t moved;
    _Atomic(Batch *) oldest;
    Batch *newest;
    atomic_size_t held, most_held; /* bytes that wait for their turn */
    atomic_bool stopped;           /* by a failure that no later function could escape */
} Turns;

#define TURNS_START ((Turns){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

/* Once no thread uses them. */
void turns_free(Turns *turns);

/* Lets one more worker run ahead. */
void turns_add_worker(Turns *turns);

/* Ends the run: no action is performed from now on, and no worker waits. Always false. */
bool turns_stop(Turns *turns);

/* Gives the worker a batch of its input, after all the others. */
void batch_begin(Worker *worker);
void batch_end(Worker *worker);

/* It lasts until the batch's actions have been performed. */
Arena *batch_arena(const Worker *worker);

/* Waits for the turn, which the worker then keeps until its batch ends. False if the run has
 * stopped or its input has been abandoned, and then it must touch nothing that is shared. */
bool await_turn(Worker *worker);

typedef void Action(GcnOpt *opt, Input *input, const void *data, size_t size);

/* Performs the action in the worker's turn: now, or later on a copy of the data. False if the run
 * has stopped. */
bool in_turn(Worker *worker, Action *action, const void *data, size_t size);

#endif
