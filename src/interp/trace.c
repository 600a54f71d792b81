/* Matches the second function's events with the first's. Effects must come in the same order.
 * Between two effects, each of the second's loads must be one that the first makes there. */
#include "interp/trace.h"

#include <sys/param.h>

/* An event, and where its values are. */
typedef struct Sighting {
    const Samples *samples;
    const Event *event;
} Sighting;

void trace_clear(Trace *trace)
{
    trace->events.count = trace->recorded.arguments.count = trace->recorded.bits.count = 0;
    trace->is_complete = false;
    trace->trusted = UINT32_MAX;
    trace->window = trace->next = 0;
    trace->difference = (Difference){0};
}

static bool is_32_bit(uint64_t constant)
{
    return fits_signed((int64_t)constant, 32) || constant <= UINT32_MAX;
}

/* One chunk of an argument that is compared as `halves` wide. A constant that stands for a tuple
 * fills each of its elements. */
static Bits chunk_of(Sighting sighting, const Argument *argument, unsigned halves, unsigned chunk,
                     uint64_t lane)
{
    if (argument->halves && 4 * chunk >= argument->halves)
        return (Bits){0, 0};
    Bits bits = *argument_bits(sighting.samples, sighting.event, argument,
                               argument->halves ? chunk : 0, lane);
    if (!argument->halves && halves > 4 && is_32_bit(bits.value) &&
        !(text_contains(inst_name(sighting.event->inst), TEXT("F64"))))
        bits.value = bits.value << 32 | (uint32_t)bits.value;
    return bits;
}

static Difference compare_argument(Sighting first, Sighting second, unsigned index)
{
    const Argument *expected = event_argument(first.samples, first.event, index);
    const Argument *found = event_argument(second.samples, second.event, index);
    unsigned halves = MAX(expected->halves, found->halves);
    for (unsigned chunk = 0; chunk == 0 || 4 * chunk < halves; chunk++) {
        FOR_EACH_LANE (lane, second.event->lanes) {
            Bits a = chunk_of(first, expected, halves, chunk, lane);
            Bits b = chunk_of(second, found, halves, chunk, lane);
            unsigned width = halves - 4 * chunk < 4 ? 16 * (halves - 4 * chunk) : 64;
            if (!halves) /* -1 and 4294967295 are one 32-bit constant */
                width = is_32_bit(a.value) && is_32_bit(b.value) ? 32 : 64;
            if ((a.value ^ b.value) & ~a.undefined & low_mask(width))
                return (Difference){.aspect = ASPECT_ARGUMENT,
                                    .operand = expected->operand,
                                    .lane = (unsigned)lane,
                                    .first_bit = 64 * chunk,
                                    .bit_count = width,
                                    .values = {a, b}};
        }
    }
    return (Difference){0};
}

static Difference compare_events(Sighting first, Sighting second)
{
    const Event *a = first.event;
    const Event *b = second.event;
    if (!a || !b || a->action != b->action || a->argument_count != b->argument_count ||
        a->is_effect != b->is_effect)
        return (Difference){.aspect = a || b ? ASPECT_ACTION : ASPECT_NONE};
    if (a->is_effect ? a->exec != b->exec : b->lanes & ~a->lanes)
        return (Difference){
            .aspect = ASPECT_EXEC, .bit_count = 64, .values = {{a->exec, 0}, {b->exec, 0}}};
    Difference difference = {0};
    for (unsigned i = 0; i < a->argument_count && !difference.aspect; i++)
        difference = compare_argument(first, second, i);
    return difference;
}

/* Whether the recorded event at `index`, or the end if that is past the last, matches. If not, the
 * difference is noted. */
static bool matches(Trace *trace, uint32_t index, Sighting second)
{
    const Event *event = index < trace->events.count ? &trace->events.items[index] : NULL;
    trace->difference = compare_events((Sighting){&trace->recorded, event}, second);
    trace->difference.last_candidate = index;
    trace->difference.insts[0] = event ? event->inst : NULL;
    trace->difference.insts[1] = second.event ? second.event->inst : NULL;
    return !trace->difference.aspect;
}

static bool is_load_at(const Trace *trace, uint32_t index)
{
    return index < trace->events.count && !trace->events.items[index].is_effect;
}

/* What the first function does past the end of a recording that was cut short is unknown. */
static bool is_unknown(Trace *trace, uint32_t index)
{
    trace->difference = (Difference){0};
    return index == trace->events.count && !trace->is_complete;
}

static bool replay_effect(Trace *trace, Sighting second)
{
    while (is_load_at(trace, trace->next))
        trace->next++;
    if (is_unknown(trace, trace->next) || !matches(trace, trace->next, second))
        return false;
    if (second.event)
        trace->window = ++trace->next;
    return true;
}

/* The recorded load in [next, end) that an unmatched one was likeliest made from, else `end`. */
static uint32_t likeliest_load(const Trace *trace, uint32_t end, const Event *load)
{
    uint32_t likeliest = end;
    for (uint32_t i = trace->next; i < end; i++) {
        const Event *event = &trace->events.items[i];
        if (event->action != load->action)
            continue;
        if (event->inst->location.line == load->inst->location.line)
            return i;
        if (likeliest == end)
            likeliest = i;
    }
    return likeliest;
}

/* The recorded events that have been tried. */
typedef struct Span {
    uint32_t start, end;
} Span;

/* Loads seldom move far, so the search spreads both ways from the last match. It stops at effects,
 * unless told to pass them. */
static bool spread(Trace *trace, Span *span, Sighting second, bool passes_effects)
{
    for (;;) {
        bool goes_up =
            passes_effects ? span->end < trace->events.count : is_load_at(trace, span->end);
        bool goes_down = span->start > (passes_effects ? 0 : trace->window);
        if (!goes_up && !goes_down)
            return false;
        span->end += goes_up;
        span->start -= goes_down;
        if (goes_up && matches(trace, span->end - 1, second)) {
            trace->next = passes_effects ? trace->next : span->end;
            return true;
        }
        if (goes_down && matches(trace, span->start, second))
            return true;
    }
}

static bool replay_load(Trace *trace, Sighting second)
{
    Span span = {trace->next, trace->next};
    if (spread(trace, &span, second, false))
        return true;
    uint32_t window_end = span.end;
    if (second.event->is_invariant && spread(trace, &span, second, true))
        return true;
    if (!is_unknown(trace, span.end)) {
        trace->next = likeliest_load(trace, window_end, second.event);
        matches(trace, trace->next, second);
        trace->difference.last_candidate = span.end;
    }
    return false;
}

bool trace_replay(Trace *trace, const Samples *samples, const Event *event)
{
    Sighting second = {samples, event};
    return event && !event->is_effect ? replay_load(trace, second) : replay_effect(trace, second);
}
