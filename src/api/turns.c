#include "api/session.h"

/* How far each worker may run ahead. A batch counts for its arena even if it defers nothing. */
enum { MOST_HELD_EACH = 4 << 20, HELD_BY_BATCH = 32 << 10 };

typedef struct Deferred {
    struct Deferred *next;
    Action *action;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char data[];
} Deferred;

struct Batch {
    Arena arena; /* it lies in this */
    Batch *next;
    Input *input;
    Deferred *first, *last;
    size_t held;
    bool is_finished;
};

static void free_batch(const Batch *batch)
{
    Arena arena = batch->arena;
    arena_free(&arena);
}

void turns_free(Turns *turns)
{
    for (Batch *batch = turns->oldest, *next; batch; batch = next) {
        next = batch->next;
        free_batch(batch);
    }
    pthread_cond_destroy(&turns->moved);
    pthread_mutex_destroy(&turns->lock);
}

void turns_add_worker(Turns *turns)
{
    turns->most_held += MOST_HELD_EACH;
}

bool turns_stop(Turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    turns->stopped = true;
    pthread_cond_broadcast(&turns->moved);
    pthread_mutex_unlock(&turns->lock);
    return false;
}

/* ---- With the turn ---- */

/* Memory that goes with the turn must jump back into the thread that has it. */
static void take_over(Worker *worker, Input *input)
{
    worker->opt->arena.exhausted = input->mending_arena.exhausted = &worker->exhausted;
}

static bool is_heard(const GcnOpt *opt, const Input *input)
{
    return !opt->turns.stopped && !input->is_abandoned;
}

static void perform_deferred(Worker *worker, Batch *batch)
{
    GcnOpt *opt = worker->opt;
    take_over(worker, batch->input);
    for (Deferred *each = batch->first; each && is_heard(opt, batch->input); each = each->next)
        each->action(opt, batch->input, each->data, each->size);
    opt->turns.held -= batch->held;
}

/* Whether the worker has the turn, which it takes if that has come. */
static bool try_turn(Worker *worker)
{
    if (!worker->has_turn && worker->opt->turns.oldest == worker->batch) {
        worker->has_turn = true;
        perform_deferred(worker, worker->batch);
    }
    return worker->has_turn;
}

bool await_turn(Worker *worker)
{
    Turns *turns = &worker->opt->turns;
    if (!worker->has_turn) {
        pthread_mutex_lock(&turns->lock);
        while (turns->oldest != worker->batch && !turns->stopped)
            pthread_cond_wait(&turns->moved, &turns->lock);
        pthread_mutex_unlock(&turns->lock);
    }
    return try_turn(worker) && is_heard(worker->opt, worker->input);
}

/* ---- Ahead of it ---- */

/* False if too much is held already. */
static bool hold(Worker *worker, size_t size)
{
    Turns *turns = &worker->opt->turns;
    worker->batch->held += size;
    return (turns->held += size) <= turns->most_held;
}

static void defer(Batch *batch, Action *action, const void *data, size_t size)
{
    Deferred *deferred = arena_take(&batch->arena, sizeof *deferred + size);
    *deferred = (Deferred){NULL, action, size};
    if (size)
        memcpy(deferred->data, data, size);
    *(batch->last ? &batch->last->next : &batch->first) = deferred;
    batch->last = deferred;
}

bool in_turn(Worker *worker, Action *action, const void *data, size_t size)
{
    if (!try_turn(worker) && hold(worker, sizeof(Deferred) + size))
        defer(worker->batch, action, data, size);
    else if (await_turn(worker))
        action(worker->opt, worker->input, data, size);
    return !worker->opt->turns.stopped;
}

/* ---- Batches ---- */

void batch_begin(Worker *worker)
{
    Turns *turns = &worker->opt->turns;
    Arena arena = {.exhausted = &worker->exhausted, .spares = &worker->opt->spares};
    Batch *batch = ARENA_NEW(&arena, Batch);
    *batch = (Batch){arena, .input = worker->input};
    worker->batch = batch;
    worker->has_turn = false;
    pthread_mutex_lock(&turns->lock);
    if (turns->oldest)
        turns->newest->next = batch;
    else
        turns->oldest = batch;
    turns->newest = batch;
    pthread_mutex_unlock(&turns->lock);
}

Arena *batch_arena(const Worker *worker)
{
    return &worker->batch->arena;
}

/* Passes the turn on from the oldest batch. Returns the next if its worker has left it. */
static Batch *retire(Turns *turns, const Batch *batch)
{
    pthread_mutex_lock(&turns->lock);
    Batch *next = batch->next, *finished = next && next->is_finished ? next : NULL;
    turns->oldest = next;
    if (!finished)
        pthread_cond_broadcast(&turns->moved);
    pthread_mutex_unlock(&turns->lock);
    free_batch(batch);
    return finished;
}

/* False if its turn has come meanwhile. */
static bool leave_to_others(Turns *turns, Batch *batch)
{
    pthread_mutex_lock(&turns->lock);
    bool is_left = batch->is_finished = turns->oldest != batch;
    pthread_mutex_unlock(&turns->lock);
    return is_left;
}

void batch_end(Worker *worker)
{
    Turns *turns = &worker->opt->turns;
    Batch *batch = worker->batch;
    if (!try_turn(worker) && hold(worker, HELD_BY_BATCH) && leave_to_others(turns, batch))
        return;
    await_turn(worker);
    while (worker->has_turn && (batch = retire(turns, batch)))
        perform_deferred(worker, batch);
}
