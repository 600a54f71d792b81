/* gcnopt_run: workers take turns at reading, and each then works on the functions that it read. */
#include "api/session.h"
#include "base/cores.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_THREADS = 256, MOST_IN_BATCH = 256 };

/* Work is counted in bytes of MIR that are only parsed and printed, each about a nanosecond. */
enum { WORK_IN_BATCH = 64 << 10, WORK_FOR_THREAD = 768 << 10 };

typedef struct Run Run;

typedef struct Thread {
    Run *run;
    Worker *worker;
    bool is_reading;
    Document documents[MOST_IN_BATCH];
    unsigned count, first_serial;
} Thread;

/* A thread other than the caller's. */
typedef struct Helper {
    struct Helper *next;
    pthread_t id;
    Worker worker;
    Run *run;
} Helper;

struct Run {
    GcnOpt *opt;
    const GcnOptInput *given;
    Input *inputs;
    size_t input_count;
    size_t bytes; /* of all the inputs, so far as is known */
    size_t work_per_byte;
    atomic_bool is_past_module; /* of the first input */

    pthread_mutex_t reading; /* guards the rest */
    size_t next_input;
    size_t earlier_bytes; /* of the inputs that have ended */
    Helper *helpers;
    unsigned thread_count, most_threads; /* the second is 0 until it is needed */
    cpu_set_t others;                    /* the cores for helpers, by then */
};

/* ---- How many threads ---- */

static size_t work_per_byte(const GcnOptOptions *options)
{
    return options->prove                       ? 256
           : options->check                     ? 12
           : options->explain                   ? 6
           : options->passes || options->as_llc ? 1
                                                : 2;
}

/* A limit on rewrites, and which queries are new, depend on all that came before. A solver that had
 * to share a core would run out of time sooner. */
static unsigned most_threads(const GcnOptOptions *options)
{
    if (options->limit_rewrites || options->only_function || options->prove_queries.write)
        return 1;
    unsigned most = options->threads && !options->prove ? MOST_THREADS : count_cores();
    return options->threads ? MIN(options->threads, most) : most;
}

/* An input of unknown length is taken to be half read. */
static bool wants_helper(Run *run, size_t bytes_read)
{
    size_t left = run->bytes ? run->bytes - MIN(run->bytes, bytes_read) : bytes_read;
    if (!run->opt->options.threads &&
        left * run->work_per_byte < (size_t)run->thread_count * WORK_FOR_THREAD)
        return false;
    if (!run->most_threads) {
        run->most_threads = most_threads(&run->opt->options);
        run->others = cores_but_this();
    }
    return run->thread_count < run->most_threads;
}

static void *help(void *context);

/* If there can be no more threads, those that there are do the work. */
static void start_helper(Run *run)
{
    Helper *helper = malloc(sizeof *helper);
    if (helper) {
        helper->next = run->helpers;
        helper->run = run;
    }
    if (helper && start_thread_on(&run->others, &helper->id, help, helper)) {
        run->helpers = helper;
        run->thread_count++;
    } else {
        free(helper);
        run->most_threads = run->thread_count;
    }
}

/* ---- Reading ---- */

/* Small functions go together, so that threads seldom meet. The first batches are smaller, so that
 * a short input is shared too. */
static void add_small_functions(Thread *thread)
{
    const Run *run = thread->run;
    Input *input = thread->worker->input;
    size_t most = MIN(WORK_IN_BATCH / run->work_per_byte, input->bytes_read / 8);
    for (size_t size = thread->documents->text.length;
         size < most && thread->count < MOST_IN_BATCH;) {
        Document next = mir_next_in_window(input->reader);
        if (next.kind == DOCUMENT_END)
            break;
        thread->documents[thread->count++] = next;
        size += next.text.length;
        input->bytes_read += next.text.length;
    }
}

/* The last batch of each input has no function. */
static void read_batch(Thread *thread)
{
    Run *run = thread->run;
    Worker *worker = thread->worker;
    Input *input = &run->inputs[run->next_input];
    if (input->reader) {
        worker_use_input(worker, input);
        batch_begin(worker);
    } else {
        input_begin(worker, input, run->given[run->next_input]);
        if (!run->helpers && wants_helper(run, run->bytes / 4)) /* a module is about a quarter */
            start_helper(run);
    }
    mir_use_window(input->reader, &worker->window);
    thread->documents[0] = input_next_function(worker);
    run->is_past_module = true;
    thread->count = thread->documents[0].kind == DOCUMENT_FUNCTION;
    if (!thread->count) {
        run->earlier_bytes += input->bytes_read;
        run->next_input++;
        return;
    }
    add_small_functions(thread);
    thread->first_serial = run->opt->functions_read + 1;
    run->opt->functions_read += thread->count;
    if (wants_helper(run, run->earlier_bytes + input->bytes_read))
        start_helper(run);
}

static void stop_reading(Thread *thread)
{
    if (thread->is_reading)
        pthread_mutex_unlock(&thread->run->reading);
    thread->is_reading = false;
}

/* False if there is no more. */
static bool take_batch(Thread *thread)
{
    Run *run = thread->run;
    pthread_mutex_lock(&run->reading);
    thread->is_reading = true;
    bool is_more = run->next_input < run->input_count && !run->opt->turns.stopped;
    if (is_more)
        read_batch(thread);
    stop_reading(thread);
    return is_more;
}

/* ---- Working ---- */

static bool work_on_batches(Worker *worker, void *context)
{
    Thread *thread = context;
    if (!worker->codec)
        worker_start(worker);
    while (take_batch(thread)) {
        for (unsigned i = 0; i < thread->count && !worker->opt->turns.stopped; i++) {
            worker_take_function(worker, &thread->documents[i], thread->first_serial + i);
            optimise_current(worker, NULL);
            print_current(worker, NULL);
        }
        worker_drop_function(worker);
        if (!thread->count)
            in_turn(worker, input_end, NULL, 0);
        batch_end(worker);
    }
    return true;
}

static void work(Run *run, Worker *worker)
{
    Thread thread;
    thread.run = run;
    thread.worker = worker;
    thread.is_reading = false;
    worker_try(worker, work_on_batches, &thread);
    stop_reading(&thread); /* in case memory ran out */
}

/* No function can be parsed until the IR module has been read, but its pages can be faulted in. */
static void stock_memory(const Run *run)
{
    enum { MOST_CHUNKS = 64 };
    for (unsigned i = 0; i < MOST_CHUNKS && !run->is_past_module; i++)
        spares_stock(&run->opt->spares);
}

/* Other threads may still read its memory, so only its solver ends with it. */
static void *help(void *context)
{
    Helper *helper = context;
    worker_init(&helper->worker, helper->run->opt);
    stock_memory(helper->run);
    work(helper->run, &helper->worker);
    solver_stop(&helper->worker.prover.solver);
    return NULL;
}

static void join_helpers(Run *run)
{
    pthread_mutex_lock(&run->reading); /* after this, none is started */
    pthread_mutex_unlock(&run->reading);
    for (const Helper *helper = run->helpers; helper; helper = helper->next)
        let_thread_roam(helper->id);
    for (const Helper *helper = run->helpers; helper; helper = helper->next)
        pthread_join(helper->id, NULL);
    for (Helper *helper = run->helpers, *next; helper; helper = next) {
        next = helper->next;
        worker_free(&helper->worker);
        free(helper);
    }
}

static bool make_inputs(Worker *worker, void *context)
{
    Run *run = context;
    run->inputs = ARENA_ARRAY(&worker->arena, Input, run->input_count);
    for (size_t i = 0; i < run->input_count; i++)
        run->bytes += run->given[i].length;
    return true;
}

GcnOptStatus gcnopt_run(const GcnOptOptions *options, const GcnOptInput *inputs, size_t count,
                        GcnOptOutput output)
{
    GcnOpt *opt = session_open(options, output);
    Run run = {.opt = opt,
               .given = inputs,
               .input_count = count,
               .work_per_byte = work_per_byte(options),
               .reading = PTHREAD_MUTEX_INITIALIZER,
               .thread_count = 1};
    if (session_try(opt, make_inputs, &run)) {
        work(&run, &opt->worker);
        join_helpers(&run);
        for (size_t i = 0; i < count; i++)
            input_free(&run.inputs[i]);
        opt->ended = true;
    }
    pthread_mutex_destroy(&run.reading);
    return gcnopt_close(opt);
}
