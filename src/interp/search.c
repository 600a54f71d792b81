/* A seed is tried with all of its patches at once. One of them may turn the run away from the
 * compares of the later ones, so it is tried again without those that have done their work, or
 * failing that without the earlier half. */
#include "interp/search.h"

struct Seed {
    Inputs inputs;
    Request *requests; /* in the order of the run */
    unsigned count;
    bool was_tried;
};

/* An outcome that no run has had comes before one that is only rare. */
void search_add(Search *search, const Inputs *inputs, const CompareLog *log)
{
    for (unsigned is_new = 0; is_new < 2 && log->requests.count; is_new++) {
        Request *requests = arena_take(search->arena, log->requests.count * sizeof(Request));
        unsigned count = 0;
        for (uint32_t i = 0; i < log->requests.count; i++)
            if ((log->requests.items[i].runs == 0) == is_new)
                requests[count++] = log->requests.items[i];
        if (count)
            VECTOR_PUSH(search->arena, search->stack, ((Seed){*inputs, requests, count}));
    }
}

static void drop_requests(Seed *seed, const CompareLog *log)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < seed->count; i++)
        if (request_is_open(log, &seed->requests[i]))
            seed->requests[kept++] = seed->requests[i];
    unsigned skipped = seed->was_tried && kept == seed->count ? (kept + 1) / 2 : 0;
    seed->requests += skipped;
    seed->count = kept - skipped;
}

bool search_next(Search *search, CompareLog *log, Inputs *inputs)
{
    for (; search->stack.count; search->stack.count--) {
        Seed *seed = &VECTOR_LAST(search->stack);
        drop_requests(seed, log);
        if (!seed->count)
            continue;
        seed->was_tried = true;
        *inputs = seed->inputs;
        for (unsigned i = 0; i < seed->count; i++)
            request_apply(log, &seed->requests[i], inputs);
        return true;
    }
    return false;
}
