/* Effects must come in the same order, with the same operands. At the end of each epoch the same
 * bytes must have been stored, by whichever instructions and in whatever order. */
#include "interp/trace.h"

#include "ir/memory.h"

#include <sys/param.h>

void trace_clear(Trace *trace)
{
    trace->events.count = trace->recorded.arguments.count = trace->recorded.bits.count = 0;
    trace->is_complete = trace->has_observed = false;
    trace->trusted = (Progress){UINT32_MAX, UINT32_MAX};
    trace->next = trace->compared_stores[0] = trace->compared_stores[1] = 0;
    trace->difference = (Difference){0};
}

void trace_distrust(Trace *trace)
{
    if (trace->trusted.events == UINT32_MAX)
        trace->trusted = (Progress){trace->events.count, trace->memories[0].stores.count};
}

/* ---- Effects ---- */

typedef struct SampledEvent {
    const Samples *samples;
    const Event *event;
} SampledEvent;

static bool is_32_bit(uint64_t constant)
{
    return fits_signed((int64_t)constant, 32) || constant <= UINT32_MAX;
}

static Bits chunk_of(SampledEvent sampled, const Argument *argument, unsigned chunk, uint64_t rank)
{
    if (chunk && 4 * chunk >= argument->halves)
        return (Bits){0, 0};
    return argument_bits(sampled.samples, argument, chunk, rank);
}

static Difference compare_argument(Trace *trace, SampledEvent first, SampledEvent second,
                                   unsigned index)
{
    const Argument *expected = event_argument(first.samples, first.event, index);
    const Argument *found = event_argument(second.samples, second.event, index);
    unsigned halves = MAX(expected->halves, found->halves);
    uint64_t lanes = second.event->lanes;
    if (expected->lane_count == 1 && found->lane_count == 1)
        lanes &= -lanes;
    for (unsigned chunk = 0; chunk == 0 || 4 * chunk < halves; chunk++) {
        FOR_EACH_RANKED_LANE (rank, lane, lanes) {
            Bits a = chunk_of(first, expected, chunk, rank);
            Bits b = chunk_of(second, found, chunk, rank);
            unsigned width = halves - 4 * chunk < 4 ? 16 * (halves - 4 * chunk) : 64;
            if (!halves) /* -1 and 4294967295 are one 32-bit constant */
                width = is_32_bit(a.value) && is_32_bit(b.value) ? 32 : 64;
            uint64_t compared = ~a.undefined & low_mask(width);
            trace->has_observed |= halves && compared;
            if ((a.value ^ b.value) & compared)
                return (Difference){.kind = DIFFERENCE_ARGUMENT,
                                    .operand = expected->operand,
                                    .lane = (unsigned)lane,
                                    .first_bit = 64 * chunk,
                                    .bit_count = width,
                                    .values = {a, b}};
        }
    }
    return (Difference){0};
}

/* Most are, which is quickly seen. The second's samples are of its event alone. */
static bool have_same_samples(SampledEvent first, SampledEvent second)
{
    for (unsigned i = 0; i < first.event->argument_count; i++) {
        const Argument *a = event_argument(first.samples, first.event, i);
        const Argument *b = event_argument(second.samples, second.event, i);
        if (a->halves != b->halves || a->lane_count != b->lane_count)
            return false;
    }
    return !second.samples->bits.count ||
           !memcmp(&first.samples->bits.items[event_argument(first.samples, first.event, 0)->first],
                   second.samples->bits.items, second.samples->bits.count * sizeof(Bits));
}

static Difference compare_events(Trace *trace, SampledEvent first, SampledEvent second)
{
    const Event *a = first.event;
    const Event *b = second.event;
    if (!a || !b || a->action != b->action || a->argument_count != b->argument_count)
        return (Difference){.kind = a || b ? DIFFERENCE_ACTION : DIFFERENCE_NONE};
    if (a->exec != b->exec)
        return (Difference){
            .kind = DIFFERENCE_EXEC, .bit_count = 64, .values = {{a->exec, 0}, {b->exec, 0}}};
    /* That a function returns says nothing of what it did, unless it has switched lanes off. */
    trace->has_observed |= !has_trait(a->inst, TRAIT_BARRIER) || has_trait(a->inst, TRAIT_CALL) ||
                           a->exec != trace->memories[0].inputs->exec;
    Difference difference = {0};
    if (trace->has_observed && have_same_samples(first, second))
        return difference;
    for (unsigned i = 0; i < a->argument_count && !difference.kind; i++)
        difference = compare_argument(trace, first, second, i);
    return difference;
}

/* ---- Stores ---- */

/* The index of the last of a memory's stores to cover this byte, or UINT32_MAX. */
static uint32_t last_store_to(const Memory *memory, Address byte)
{
    uint32_t i = memory->stores.count;
    while (i-- > 0) {
        const Transfer *store = &memory->stores.items[i];
        if (store->address.space == byte.space &&
            address_plus(byte, -store->address.offset).offset < count_ones(store->mask) / 8)
            break;
    }
    return i;
}

/* Notes that the two memories differ in these bits of a store's bytes. Returns false. */
static bool note_stored(Trace *trace, DifferenceKind kind, const Transfer *store, uint32_t bits)
{
    Address byte = address_plus(store->address, trailing_zeros(bits) / 8);
    Difference difference = {.kind = kind,
                             .address = store->address.offset,
                             .lane = store->lane,
                             .bit_count = count_ones(store->mask)};
    for (unsigned side = 0; side < 2; side++) {
        const Memory *memory = &trace->memories[side];
        Bytes bytes = byte_map_read(&memory->stored, store->address, store->mask);
        difference.values[side] = (Bits){bytes.value, bytes.undefined};
        uint32_t index = last_store_to(memory, byte);
        if (index == UINT32_MAX)
            continue;
        difference.insts[side] = memory->stores.items[index].inst;
        difference.is_doubtful |= index >= trace->trusted.stores;
    }
    difference.is_doubtful |= trace->memories[0].undefined_stores && kind == DIFFERENCE_LONE_STORE;
    trace->difference = difference;
    return false;
}

/* Compares what has been stored since the last time, up to `end` of the first's stores. A value
 * that differs is reported only if the same bytes were stored, since that is the surer finding. */
static bool match_stores(Trace *trace, uint32_t end)
{
    const Memory *first = &trace->memories[0], *second = &trace->memories[1];
    const Transfer *wrong = NULL;
    uint32_t wrong_bits = 0;
    for (uint32_t *i = &trace->compared_stores[0]; *i < end; ++*i) {
        const Transfer *store = &first->stores.items[*i];
        Bytes a = byte_map_read(&first->stored, store->address, store->mask);
        Bytes b = byte_map_read(&second->stored, store->address, store->mask);
        uint32_t defined = a.present & ~a.undefined;
        if (defined & ~b.present)
            return note_stored(trace, DIFFERENCE_LONE_STORE, store, defined & ~b.present);
        trace->has_observed |= defined != 0;
        if (!wrong && (wrong_bits = (a.value ^ b.value) & defined))
            wrong = store;
    }
    for (uint32_t *i = &trace->compared_stores[1]; *i < second->stores.count; ++*i) {
        const Transfer *store = &second->stores.items[*i];
        uint32_t lone =
            store->mask & ~byte_map_read(&first->stored, store->address, store->mask).present;
        if (lone)
            return note_stored(trace, DIFFERENCE_LONE_STORE, store, lone);
    }
    return !wrong || note_stored(trace, DIFFERENCE_STORED_VALUE, wrong, wrong_bits);
}

/* ---- Replaying ---- */

bool trace_match_event(Trace *trace, const Samples *samples, const Event *event)
{
    const Event *expected =
        trace->next < trace->events.count ? &trace->events.items[trace->next] : NULL;
    if (!expected && !trace->is_complete)
        return false;
    if ((!expected || expected->ends_epoch) &&
        !match_stores(trace, expected ? expected->earlier_stores : trace->memories[0].stores.count))
        return false;
    Difference *difference = &trace->difference;
    *difference = compare_events(trace, (SampledEvent){&trace->recorded, expected},
                                 (SampledEvent){samples, event});
    difference->insts[0] = expected ? expected->inst : NULL;
    difference->insts[1] = event ? event->inst : NULL;
    difference->is_doubtful = trace->next >= trace->trusted.events;
    trace->next += !difference->kind;
    return !difference->kind;
}

/* It might fault. Whether the first would have made it too is known only of an epoch that ended. */
bool trace_match_unmatched_load(Trace *trace)
{
    const Memory *first = &trace->memories[0], *second = &trace->memories[1];
    const Transfer *load = &second->unmatched_load;
    bool may_be_later = has_memory_flag(load->inst, MEMORY_INVARIANT)
                            ? !trace->is_complete || trace->trusted.events != UINT32_MAX
                            : (!trace->is_complete && second->epoch >= first->epoch) ||
                                  trace->next >= trace->trusted.events;
    if (may_be_later || first->has_undefined_address ||
        has_memory_flag(load->inst, MEMORY_DEREFERENCEABLE))
        return true;
    trace->difference = (Difference){.kind = DIFFERENCE_LONE_LOAD,
                                     .insts = {NULL, load->inst},
                                     .address = load->address.offset,
                                     .lane = load->lane};
    return false;
}

/* A later store might put any difference right, unless the two have come equally far. */
bool trace_match_last_stores(Trace *trace)
{
    const Memory *first = &trace->memories[0], *second = &trace->memories[1];
    return trace->next == trace->events.count && first->bytes_stored == second->bytes_stored &&
           match_stores(trace, first->stores.count);
}
