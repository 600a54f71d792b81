#include "analysis/pressure.h"

#include "isa/occupancy.h"

#include <sys/param.h>

/* A point stands for a run of instructions and keeps the highest load among them. Having a fixed
 * number of points bounds the cost of each question. */
enum { POINTS = 256 };

/* A register with more uses than this keeps its old life: finding the new one would be slow. */
enum { FEW_USES = 8 };

/* The SGPRs that cost next to nothing, and the registers that outlive a call. A kernel has all up
 * to where it would lose occupancy. A function has those that it need not save for its caller. Each
 * figure leaves a margin for what the estimate cannot see, such as alignment. */
typedef struct Budget {
    int sgprs, saved_sgprs, saved_vgprs;
} Budget;

static const Budget KERNEL_BUDGET = {.sgprs = 72, .saved_sgprs = 36, .saved_vgprs = 32};
static const Budget FUNCTION_BUDGET = {.sgprs = 42};

/* A function's VGPRs count against its callers', so one pass may add only so many to its peak. */
enum { FUNCTION_VGPRS = 32, PEAK_GROWTH = 2 };

/* Below the peak a point may take this many, even with none to spare. It may not take all, since
 * the peak may be one that llc's scheduler would have lowered. */
enum { POINT_GROWTH = 8 };

/* How many more registers of one bank each point can take. */
typedef struct FreeRegisters {
    int at[POINTS];
} FreeRegisters;

struct Pressure {
    const Flow *flow;
    uint32_t inst_ids, reg_count; /* those made later are in no table */
    uint32_t *positions;          /* by instruction id */
    uint32_t *block_ends;         /* by block index */
    uint32_t *loop_ends;          /* by the index of the header */
    uint32_t length;
    unsigned shift;    /* from a position to its point */
    LiveRange *ranges; /* by register index */
    FreeRegisters sgprs, vgprs;
};

static FreeRegisters *free_in(Pressure *pressure, Bank bank)
{
    return bank == BANK_SGPR ? &pressure->sgprs : &pressure->vgprs;
}

/* ---- Positions ---- */

typedef struct CallSites {
    VECTOR(uint32_t) calls; /* their positions */
    bool is_kernel;
} CallSites;

static CallSites number_instructions(Pressure *pressure, Arena *arena)
{
    const Flow *flow = pressure->flow;
    CallSites sites = {0};
    for (uint32_t i = 0; i < flow->count; i++) {
        const Block *block = flow_block_in_walk(flow->reverse_postorder, flow->count, i, 1);
        FOR_EACH_INST (inst, block) {
            if (has_trait(inst, TRAIT_CALL))
                VECTOR_PUSH(arena, sites.calls, pressure->length);
            pressure->positions[inst->id] = pressure->length;
            pressure->length += !has_trait(inst, TRAIT_DEBUG);
        }
        sites.is_kernel |= block->last && op_of(block->last) == S_ENDPGM;
        pressure->block_ends[block->index] = pressure->length;
        for (const Loop *loop = flow_node(flow, block)->loop; loop; loop = loop->parent)
            pressure->loop_ends[loop->header->index] = pressure->length;
    }
    return sites;
}

static uint32_t position_of(const Pressure *pressure, const Inst *inst)
{
    return inst->id < pressure->inst_ids ? pressure->positions[inst->id]
                                         : pressure->block_ends[inst->block->index];
}

/* How long a value from block `home` must last to be read at `position`, in block `user`. */
static uint32_t needed_until(const Pressure *pressure, const Block *home, const Block *user,
                             uint32_t position)
{
    const Loop *loop = home == user ? NULL : flow_node(pressure->flow, user)->loop;
    for (; loop && !loop_contains(pressure->flow, loop, home); loop = loop->parent)
        position = pressure->loop_ends[loop->header->index];
    return position;
}

static uint32_t position_of_use(const Pressure *pressure, const Reg *reg, const Use *use)
{
    const Block *block = use->user->block;
    uint32_t position = position_of(pressure, use->user);
    if (op_of(use->user) == PHI) {
        block = phi_block(use->user, source_index(use) / 2);
        position = pressure->block_ends[block->index];
    }
    return needed_until(pressure, reg->def->block, block, position);
}

static uint32_t last_position(const Pressure *pressure, const Reg *reg)
{
    uint32_t last = position_of(pressure, reg->def);
    FOR_EACH_USE (use, reg) {
        uint32_t position = position_of_use(pressure, reg, use);
        last = MAX(last, position);
    }
    return last;
}

static LiveRange range_of(const Pressure *pressure, uint32_t first, uint32_t last)
{
    return (LiveRange){(uint16_t)(first >> pressure->shift), (uint16_t)(last >> pressure->shift)};
}

/* ---- Loads and limits ---- */

bool reg_holds_value(const Reg *reg)
{
    const Inst *def = reg->def;
    if (def && op_of(def) == COPY && def_of(def->src[0]))
        def = def_of(def->src[0]);
    return def && reg->uses && op_of(def) != IMPLICIT_DEF;
}

/* Sums the change in load at each position into the highest load of each point, and returns the
 * highest of all. */
static int sum_changes(const Pressure *pressure, const int *changes, int *loads)
{
    int live = 0, peak = 0;
    for (uint32_t position = 0; position <= pressure->length; position++) {
        live += changes[position];
        int *load = &loads[position >> pressure->shift];
        *load = MAX(*load, live);
        peak = MAX(peak, live);
    }
    return peak;
}

/* llc's own peak may differ from ours either way, so we stay this far from the next loss of a wave.
 */
static int vgprs_to_spare(const Function *function, int peak)
{
    int margin = 6 + peak / 8;
    unsigned likely = (unsigned)MAX(peak - margin, 0);
    return (int)vgprs_at_same_occupancy(&function->target, likely, function->max_occupancy) -
           margin - peak;
}

static void count_free_registers(Pressure *pressure, const Function *function,
                                 const CallSites *sites, const int *sgpr_changes,
                                 const int *vgpr_changes)
{
    Budget budget = sites->is_kernel ? KERNEL_BUDGET : FUNCTION_BUDGET;
    int sgprs[POINTS] = {0}, vgprs[POINTS] = {0};
    sum_changes(pressure, sgpr_changes, sgprs);
    int peak = sum_changes(pressure, vgpr_changes, vgprs);
    int spare =
        sites->is_kernel ? vgprs_to_spare(function, peak) : MIN(PEAK_GROWTH, FUNCTION_VGPRS - peak);
    int vgpr_limit = peak + MAX(spare, 0), point_growth = MAX(spare, POINT_GROWTH);
    for (unsigned point = 0; point <= pressure->length >> pressure->shift; point++) {
        pressure->sgprs.at[point] = budget.sgprs - sgprs[point];
        pressure->vgprs.at[point] = MIN(vgpr_limit - vgprs[point], point_growth);
    }
    for (uint32_t i = 0; i < sites->calls.count; i++) {
        uint32_t point = sites->calls.items[i] >> pressure->shift;
        pressure->sgprs.at[point] = budget.saved_sgprs - sgprs[point];
        pressure->vgprs.at[point] =
            MIN(pressure->vgprs.at[point], budget.saved_vgprs - vgprs[point]);
    }
}

/* Each word of a tuple is free again after its own last use. Returns the last of them all. */
static uint32_t count_deaths(const Pressure *pressure, const Reg *reg, uint32_t first, int *changes)
{
    enum { MOST_WORDS = 32 };
    uint32_t deaths[MOST_WORDS], last = first;
    int words = reg_words(reg);
    for (int word = 0; word < words; word++)
        deaths[word] = first;
    FOR_EACH_USE (use, reg) {
        uint32_t position = position_of_use(pressure, reg, use);
        Subreg part = operand_extent(*use->operand);
        for (int word = part.offset / 2; 2 * word < part.offset + part.halves && word < words;
             word++)
            deaths[word] = MAX(deaths[word], position);
        last = MAX(last, position);
    }
    for (int word = 0; word < words; word++)
        changes[deaths[word]]--;
    return last;
}

Pressure *pressure_analyse(const Function *function, const Flow *flow, Arena *arena)
{
    Pressure *pressure = ARENA_NEW(arena, Pressure);
    pressure->flow = flow;
    pressure->inst_ids = function->inst_ids;
    pressure->reg_count = function->regs.count;
    pressure->positions = ARENA_ARRAY(arena, uint32_t, function->inst_ids);
    pressure->block_ends = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    pressure->loop_ends = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    pressure->ranges = ARENA_ARRAY(arena, LiveRange, function->regs.count);
    CallSites sites = number_instructions(pressure, arena);
    while (pressure->length >> pressure->shift >= POINTS)
        pressure->shift++;

    int *sgpr_changes = ARENA_ARRAY(arena, int, pressure->length + 1);
    int *vgpr_changes = ARENA_ARRAY(arena, int, pressure->length + 1);
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        if (!reg_holds_value(reg))
            continue;
        uint32_t first = position_of(pressure, reg->def);
        int *changes = reg_bank(reg) == BANK_SGPR ? sgpr_changes : vgpr_changes;
        changes[first] += reg_words(reg);
        pressure->ranges[i] =
            range_of(pressure, first, count_deaths(pressure, reg, first, changes));
    }
    count_free_registers(pressure, function, &sites, sgpr_changes, vgpr_changes);
    return pressure;
}

/* ---- Questions and updates. A range loads its points but the last, where the value dies. ---- */

LiveRange pressure_between(const Pressure *pressure, const Inst *from, const Inst *to)
{
    return range_of(pressure, position_of(pressure, from),
                    needed_until(pressure, from->block, to->block, position_of(pressure, to)));
}

LiveRange pressure_live_range(const Pressure *pressure, const Reg *reg)
{
    if (reg->index < pressure->reg_count)
        return pressure->ranges[reg->index];
    return pressure_between(pressure, reg->def, reg->def);
}

bool pressure_has_room(const Pressure *pressure, Bank bank, int words, LiveRange range)
{
    const FreeRegisters *room = bank == BANK_SGPR ? &pressure->sgprs : &pressure->vgprs;
    for (unsigned point = range.first; words > 0 && point < range.last; point++)
        if (room->at[point] < words)
            return false;
    return true;
}

/* Moves the last end of a life of `words` registers, which takes room from the points that it
 * passes going forward and gives it back to those that it passes going back. */
static void move_end(FreeRegisters *room, unsigned from, unsigned to, int words)
{
    for (; from < to; from++)
        room->at[from] -= words;
    for (; to < from; to++)
        room->at[to] += words;
}

void pressure_add(Pressure *pressure, Bank bank, int words, LiveRange range)
{
    if (range.first < range.last)
        move_end(free_in(pressure, bank), range.first, range.last, words);
}

void pressure_set_live_range(Pressure *pressure, const Reg *reg, LiveRange life)
{
    if (reg->index >= pressure->reg_count)
        return;
    LiveRange *old = &pressure->ranges[reg->index];
    move_end(free_in(pressure, reg_bank(reg)), old->first, life.first, -reg_words(reg));
    move_end(free_in(pressure, reg_bank(reg)), old->last, life.last, reg_words(reg));
    *old = life;
}

void pressure_note_fewer_uses(Pressure *pressure, const Reg *reg)
{
    if (reg->index >= pressure->reg_count || reg->use_count > FEW_USES)
        return;
    LiveRange life = pressure->ranges[reg->index];
    life.last = life.first;
    if (reg_holds_value(reg))
        life = range_of(pressure, position_of(pressure, reg->def), last_position(pressure, reg));
    pressure_set_live_range(pressure, reg, life);
}
