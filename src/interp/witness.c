/* Says what differs, at which instructions, and for which inputs. */
#include "interp/witness.h"

enum { MOST_RESULTS_SHOWN = 12 };

static Text format_bits(Arena *arena, Bits bits, unsigned width)
{
    Buffer out = {.arena = arena};
    int digits = (int)width / 4;
    buffer_format(&out, "0x%0*llx", digits, (unsigned long long)(bits.value & low_mask(width)));
    if (bits.undefined & low_mask(width))
        buffer_format(&out, " (undefined bits 0x%0*llx)", digits,
                      (unsigned long long)(bits.undefined & low_mask(width)));
    return buffer_text(&out);
}

static Text describe_difference(Arena *arena, const Difference *difference)
{
    Buffer out = {.arena = arena};
    unsigned long long address = difference->address;
    switch (difference->kind) {
    case DIFFERENCE_EXEC:
        return TEXT("different lanes are active");
    case DIFFERENCE_ACTION:
        return TEXT("they go on to different instructions");
    case DIFFERENCE_STORED_VALUE:
        buffer_format(&out, "what is stored at 0x%llx differs", address);
        break;
    case DIFFERENCE_LONE_STORE:
        buffer_format(&out, "only one of them stores at 0x%llx", address);
        break;
    case DIFFERENCE_LONE_LOAD:
        buffer_format(&out, "only one of them loads from 0x%llx", address);
        break;
    default:
        if (difference->first_bit)
            buffer_format(&out, "the part from bit %u of ", difference->first_bit);
        buffer_format(&out, "operand %td differs", difference->operand - difference->insts[0]->dst);
    }
    buffer_format(&out, " in lane %u", difference->lane);
    return buffer_text(&out);
}

static Witness witness(Arena *arena, const Difference *difference, unsigned side)
{
    const Inst *inst = difference->insts[side];
    if (difference->kind == DIFFERENCE_ACTION)
        return (Witness){inst, inst ? inst_name(inst) : TEXT("the function has ended")};
    if (difference->kind == DIFFERENCE_LONE_LOAD)
        return (Witness){inst, inst ? inst_name(inst) : TEXT("no such load")};
    return (Witness){inst, inst
                               ? format_bits(arena, difference->values[side], difference->bit_count)
                               : TEXT("no such store")};
}

/* Adds ", %5 = 0x1234" for a result of a load or call, a word at a time from the top. */
static void describe_result(Machine *machine, const Reg *reg, Place place, unsigned lane,
                            Buffer *out)
{
    if (reg_name(reg))
        buffer_format(out, ", %%%.*s = 0x", TEXT_ARGS(*reg_name(reg)));
    else
        buffer_format(out, ", %%%u = 0x", reg->number);
    for (unsigned word = (place.halves + 1) / 2; word-- > 0;) {
        Wave wave;
        Place part = place_part(place, 2 * word, 2);
        machine_read(machine, part, UINT64_C(1) << lane, 16 * part.halves, &wave);
        buffer_format(out, "%0*x", 4 * (int)part.halves, (unsigned)wave_at(&wave, 0).value);
    }
}

/* The registers that were read on entry, and the latest results that were made up. */
static Text describe_inputs(Runner *runner, unsigned lane)
{
    Machine *machine = &runner->machine;
    Buffer out = {.arena = machine->arena};
    machine_describe_inputs(machine, lane, &out);

    bool *is_shown = ARENA_ARRAY(machine->arena, bool, machine->function->inst_ids);
    unsigned shown = 0;
    for (uint32_t i = runner->sources.count; i-- > 0 && shown < MOST_RESULTS_SHOWN;) {
        const Inst *inst = runner->sources.items[i];
        if (is_shown[inst->id])
            continue;
        describe_result(machine, inst->dst[0].reg, place_of(machine, inst->dst[0]), lane, &out);
        is_shown[inst->id] = true;
        shown++;
    }
    return buffer_text(&out);
}

Comparison witness_difference(Runner *first)
{
    Arena *arena = first->machine.arena;
    const Difference difference = first->trace->difference;
    uint32_t events = first->trace->next;
    trace_clear(first->trace);
    runner_run(first, (Limits){first->limits.steps, UINT64_MAX, events});

    bool has_lane = difference.kind != DIFFERENCE_ACTION && difference.kind != DIFFERENCE_EXEC;
    unsigned lane = has_lane ? difference.lane : trailing_zeros(first->machine.inputs->exec);
    return (Comparison){
        .verdict = VERDICT_DIFFERENT,
        .reason = describe_difference(arena, &difference),
        .before = witness(arena, &difference, 0),
        .after = witness(arena, &difference, 1),
        .inputs = describe_inputs(first, lane),
    };
}
