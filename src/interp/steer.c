/* Tries to see each compare find its first source less than, equal to and greater than its second.
 * The sources count as unsigned numbers, which serves well enough for the other types. */
#include "interp/steer.h"

typedef enum Order { ORDER_EQUAL, ORDER_LESS, ORDER_GREATER, ORDER_COUNT } Order;

enum { ENOUGH_SIGHTINGS = 3, MOST_ATTEMPTS = 12 };

struct Experience {
    uint32_t asked_in;              /* the last run in which it asked for a nudge */
    uint32_t seen_in[ORDER_COUNT];  /* the last run with each outcome */
    uint8_t sightings[ORDER_COUNT]; /* how many runs had it */
    uint8_t attempts;
};

Steering steering_for(Arena *arena, const Function *function)
{
    return (Steering){.compares = ARENA_ARRAY(arena, Experience, function->inst_ids)};
}

void steering_start_run(Steering *steering, const Inputs *inputs)
{
    steering->wanted = inputs->nudges;
    steering->run++;
}

static void note_order(Experience *experience, uint32_t run, uint64_t a, uint64_t b)
{
    Order order = a == b ? ORDER_EQUAL : a < b ? ORDER_LESS : ORDER_GREATER;
    if (experience->seen_in[order] != run && experience->sightings[order] < ENOUGH_SIGHTINGS)
        experience->sightings[order]++;
    experience->seen_in[order] = run;
}

static Order rarest_order(const Experience *experience)
{
    Order rarest = ORDER_EQUAL;
    for (Order order = ORDER_LESS; order < ORDER_COUNT; order++)
        if (experience->sightings[order] < experience->sightings[rarest])
            rarest = order;
    return rarest;
}

/* One side of a compare. */
typedef struct Side {
    Place place;
    Wave values;
} Side;

/* Asks that `moved` become `step` more than `other`, in the first lane that is still free. */
static bool ask_for(Steering *steering, const Machine *machine, uint64_t lanes, const Side *moved,
                    const Side *other, int step)
{
    InputKey low = machine_input_key(machine, moved->place);
    InputKey high = machine_input_key(machine, place_part(moved->place, 2, 2));
    FOR_EACH_LANE (lane, low ? lanes : 0) {
        uint64_t from = moved->values.lane[lane].value;
        uint64_t to = other->values.lane[lane].value + (uint64_t)step;
        if (!nudges_add(&steering->wanted, (Nudge){low, (uint32_t)lane, (uint32_t)(to - from)}))
            continue;
        if (high)
            nudges_add(&steering->wanted,
                       (Nudge){high, (uint32_t)lane, (uint32_t)((to >> 32) - (from >> 32))});
        return true;
    }
    return false;
}

void steering_before(Steering *steering, Machine *machine, const Inst *inst)
{
    Experience *experience = &steering->compares[inst->id];
    if (!has_trait(inst, TRAIT_COMPARE) || experience->attempts == MOST_ATTEMPTS ||
        experience->sightings[rarest_order(experience)] == ENOUGH_SIGHTINGS)
        return;

    uint64_t lanes = has_trait(inst, TRAIT_VALU) ? machine->exec : 1;
    uint64_t within = low_mask(type_bits(&machine->function->target, type_of_source(inst, 0)));
    Side sides[2];
    for (unsigned i = 0; i < 2; i++) {
        sides[i].place = place_of(machine, inst->src[i]);
        machine_read(machine, sides[i].place, lanes, &sides[i].values);
    }
    FOR_EACH_LANE (lane, lanes)
        note_order(experience, steering->run, sides[0].values.lane[lane].value & within,
                   sides[1].values.lane[lane].value & within);

    /* A nudge may turn the run away from later blocks, so the blocks ask by turns. */
    Order order = rarest_order(experience);
    if (experience->asked_in == steering->run || experience->seen_in[order] == steering->run ||
        hash_mix(steering->run, inst->block->index) % 3 == 0)
        return;
    int step = order == ORDER_EQUAL ? 0 : order == ORDER_LESS ? -1 : 1;
    for (unsigned i = 0; i < 2 && experience->asked_in != steering->run; i++) {
        unsigned moved = (i + steering->run) % 2;
        if (ask_for(steering, machine, lanes, &sides[moved], &sides[!moved],
                    moved ? -step : step)) {
            experience->asked_in = steering->run;
            experience->attempts++;
        }
    }
}

/* Whether the result may well move in step with a source. */
static bool follows_source(const Inst *inst)
{
    switch (op_of(inst)) {
    case S_ADD_I32:
    case S_ADD_U32:
    case S_AND_B32:
    case S_MOV_B32:
    case V_ADD_CO_U32:
    case V_ADD_U32:
    case V_AND_B32:
    case V_MOV_B32:
    case V_READFIRSTLANE_B32:
        return true;
    default:
        return false;
    }
}

void steering_after(Machine *machine, const Inst *inst)
{
    if (!follows_source(inst))
        return;
    InputKey key = 0;
    FOR_EACH_SOURCE (source, inst)
        if (!key)
            key = machine_input_key(machine, place_of(machine, *source));
    machine_note_input(machine, place_of(machine, inst->dst[0]), key);
}
