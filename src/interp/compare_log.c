/* Tries to see each compare find its first source less than, equal to and greater than its second.
 * The sources count as unsigned numbers, which serves well enough for the other types. */
#include "interp/compare_log.h"

#include "ir/memory.h"

typedef enum Order { ORDER_EQUAL, ORDER_LESS, ORDER_GREATER, ORDER_COUNT } Order;

enum { ENOUGH_RUNS = 3, MOST_ATTEMPTS = 12, MOST_REQUESTS = 64, WIDEST_MARGIN = 48 };

struct CompareSite {
    uint32_t asked_in;             /* the last run in which it asked for a patch */
    uint32_t seen_in[ORDER_COUNT]; /* the last run with each outcome */
    uint8_t runs[ORDER_COUNT];     /* how many runs had it */
    uint8_t attempts;
};

CompareLog compare_log_for(Arena *arena, const Function *function)
{
    return (CompareLog){.arena = arena,
                        .sites = ARENA_ARRAY(arena, CompareSite, function->inst_ids)};
}

void compare_log_start_run(CompareLog *log)
{
    log->requests.count = 0;
    log->has_new_outcome = false;
    log->run++;
}

static void note_order(CompareLog *log, CompareSite *site, Order order)
{
    log->has_new_outcome |= !site->runs[order];
    if (site->seen_in[order] != log->run && site->runs[order] < ENOUGH_RUNS)
        site->runs[order]++;
    site->seen_in[order] = log->run;
}

/* Whether the compare tells less from greater. */
static bool is_ordering(const Inst *compare)
{
    unsigned relations = operations[op_of(compare)].relations;
    return !(relations & RELATION_LESS) != !(relations & RELATION_GREATER);
}

/* Nothing is below an unsigned 0, and a test for equality has one outcome for all that differs. */
static bool is_possible(const Inst *compare, Order order)
{
    if (order == ORDER_EQUAL || !is_ordering(compare))
        return order != ORDER_LESS;
    return operations[op_of(compare)].is_signed ||
           !same_value(compare->src[order == ORDER_LESS], immediate(0));
}

static Order rarest_order(const CompareSite *site, const Inst *compare)
{
    Order rarest = ORDER_EQUAL;
    for (Order order = ORDER_LESS; order < ORDER_COUNT; order++)
        if (site->runs[order] < site->runs[rarest] && is_possible(compare, order))
            rarest = order;
    return rarest;
}

/* One source of a compare. */
typedef struct Comparand {
    Place place;
    bool is_masked; /* it has only some bits of its input */
    Wave values;
} Comparand;

/* Makes one word of a comparand go from one value to another. */
static Patch patch_for(const Comparand *moved, InputKey key, uint64_t lane, uint32_t from,
                       uint32_t to)
{
    if (!moved->is_masked)
        return (Patch){key, (uint32_t)lane, .added = to - from};
    return (Patch){key, (uint32_t)lane, .flipped = !from && to == 1 ? UINT32_MAX : from ^ to};
}

static bool is_requested(const CompareLog *log, InputKey key, uint64_t lane)
{
    for (uint32_t i = 0; i < log->requests.count; i++)
        if (log->requests.items[i].words[0].key == key &&
            log->requests.items[i].words[0].lane == lane)
            return true;
    return false;
}

/* Finds patches that make `moved` `step` more than `other`, in the first lane that is still free.
 */
static bool find_patches(const CompareLog *log, const Machine *machine, uint64_t lanes,
                         const Comparand *moved, const Comparand *other, int step, Patch words[2])
{
    InputKey low = machine_input_key(machine, moved->place);
    InputKey high = machine_input_key(machine, place_part(moved->place, 2, 2));
    FOR_EACH_RANKED_LANE (rank, lane, low ? lanes : 0) {
        if (is_requested(log, low, lane))
            continue;
        uint64_t from = wave_at(&moved->values, rank).value;
        uint64_t to = wave_at(&other->values, rank).value + (uint64_t)step;
        words[0] = patch_for(moved, low, lane, (uint32_t)from, (uint32_t)to);
        words[1] = patch_for(moved, high, lane, (uint32_t)(from >> 32), (uint32_t)(to >> 32));
        return true;
    }
    return false;
}

void compare_log_add(CompareLog *log, Machine *machine, const Inst *compare)
{
    CompareSite *site = &log->sites[compare->id];
    if (site->attempts >= MOST_ATTEMPTS || site->runs[rarest_order(site, compare)] == ENOUGH_RUNS)
        return;

    uint64_t lanes = has_trait(compare, TRAIT_VALU) ? machine->exec : 1;
    Comparand sides[2];
    for (unsigned i = 0; i < 2; i++) {
        sides[i].place = place_of(machine, compare->src[i]);
        machine_read(machine, sides[i].place, lanes, lane_bits(type_of_source(compare, 0)),
                     &sides[i].values);
    }
    Order if_less = is_ordering(compare) ? ORDER_LESS : ORDER_GREATER;
    FOR_EACH_RANKED_LANE (rank, lane, lanes) {
        uint64_t a = wave_at(&sides[0].values, rank).value,
                 b = wave_at(&sides[1].values, rank).value;
        note_order(log, site, a == b ? ORDER_EQUAL : a < b ? if_less : ORDER_GREATER);
    }

    Order order = rarest_order(site, compare);
    if (site->seen_in[order] == log->run || log->requests.count == MOST_REQUESTS)
        return;
    /* A wide margin takes more lanes past a bounds check. */
    int margin =
        site->attempts % 2 ? 1 : 1 + (int)(hash_mix(log->run, compare->id) % WIDEST_MARGIN);
    Request request = {.site = compare->id, .order = (uint8_t)order, .runs = site->runs[order]};
    for (unsigned i = 0; i < 2 && site->asked_in != log->run; i++) {
        unsigned moved = (i + log->run) % 2;
        const Inst *def = def_of(compare->src[moved]);
        sides[moved].is_masked = def && op_is_among(op_of(def), OPS(V_AND_B32, S_AND_B32));
        int step = order == ORDER_EQUAL ? 0 : sides[moved].is_masked ? 1 : margin;
        if (find_patches(log, machine, lanes, &sides[moved], &sides[!moved],
                         moved == (order == ORDER_LESS) ? step : -step, request.words)) {
            site->asked_in = log->run;
            VECTOR_PUSH(log->arena, log->requests, request);
        }
    }
}

bool request_is_open(const CompareLog *log, const Request *request)
{
    const CompareSite *site = &log->sites[request->site];
    return site->runs[request->order] == request->runs && site->attempts < MOST_ATTEMPTS;
}

void request_apply(CompareLog *log, const Request *request, Inputs *inputs)
{
    log->sites[request->site].attempts++;
    for (unsigned i = 0; i < 2; i++)
        if (request->words[i].key && inputs->patch_count < MAX_PATCHES)
            inputs->patches[inputs->patch_count++] = request->words[i];
}

/* ---- Following inputs ---- */

static void follow(Machine *machine, const Inst *inst, Operand source, unsigned word)
{
    if (!is_register(source))
        return;
    InputKey key = machine_input_key(machine, place_part(place_of(machine, source), 2 * word, 2));
    if (key)
        machine_note_input(machine, place_part(place_of(machine, inst->dst[0]), 2 * word, 2), key);
}

static void note_pointer(Machine *machine, const Inst *inst)
{
    const Operand *base = memory_source(inst, MEMORY_SADDR);
    base = base ? base : memory_source(inst, MEMORY_VADDR);
    if (base && operand_halves(*base) == 4)
        inputs_note_type(machine->inputs,
                         machine_input_key(machine, place_part(place_of(machine, *base), 2, 2)),
                         TYPE_B64);
}

static void note_floats(Machine *machine, const Inst *inst)
{
    for (unsigned i = 0; i < inst->src_count; i++) {
        Type type = type_of_source(inst, i);
        if (!type_is_float(type) || !is_sgpr(inst->src[i]))
            continue;
        Place word = place_part(place_of(machine, inst->src[i]), type == TYPE_F64 ? 2 : 0, 2);
        inputs_note_type(machine->inputs, machine_input_key(machine, word), type);
    }
}

/* These results may well move in step with a source. */
void follow_input(Machine *machine, const Inst *inst)
{
    switch (op_of(inst)) {
    case S_ADD_I32:
    case S_ADD_U32:
    case S_ADDC_U32:
    case S_AND_B32:
    case V_ADD_CO_U32:
    case V_ADD_U32:
    case V_ADDC_U32:
    case V_AND_B32:
        follow(machine, inst, inst->src[1], 0);
        /* fall through */
    case V_READFIRSTLANE_B32:
        follow(machine, inst, inst->src[0], 0);
        break;
    case V_LSHL_ADD_U64:
        follow(machine, inst, inst->src[0], 1);
        /* fall through */
    case V_MAD_I64_I32:
    case V_MAD_U64_U32:
        follow(machine, inst, inst->src[2], 1);
        break;
    case UNMODELLED:
        note_pointer(machine, inst);
        break;
    default:
        if (inst->reads & STATE_MODE && !has_trait(inst, TRAIT_GENERIC))
            note_floats(machine, inst);
    }
}
