#include "compile/run_into.h"

typedef struct Collector {
    Buffer *out;
    jmp_buf exhausted; /* on whichever thread is writing */
    bool is_exhausted;
} Collector;

/* Apart from setjmp, which might clobber its variables. */
OUT_OF_LINE static void add(Buffer *out, const char *bytes, size_t size)
{
    buffer_add(out, (Text){bytes, size});
}

static bool collect(void *context, const char *bytes, size_t size)
{
    Collector *collector = context;
    Arena *arena = collector->out->arena;
    jmp_buf *callers = arena->exhausted;
    arena->exhausted = &collector->exhausted;
    if (setjmp(collector->exhausted))
        collector->is_exhausted = true;
    else
        add(collector->out, bytes, size);
    arena->exhausted = callers;
    return !collector->is_exhausted;
}

GcnOptStatus run_into(const GcnOptOptions *options, GcnOptInput input, Buffer *out)
{
    Collector collector = {out};
    GcnOptStatus status = gcnopt_run(options, &input, 1, (GcnOptOutput){collect, &collector});
    if (collector.is_exhausted)
        longjmp(*out->arena->exhausted, 1);
    return status;
}
