/* llc merges scalar loads only where they touch, and are in one block. A kernel's arguments can be
 * read at any time, and so can the gaps between them, so one wide load can do for many. */
#include "passes/arguments/loads.h"
#include "passes/passes.h"

#include "rewrite/accesses.h"
#include "rewrite/match.h"

#include <stdlib.h>
#include <sys/param.h>

typedef VECTOR(ArgumentLoad) ArgumentLoads;

/* One wide load, and those that it would stand for. */
typedef struct Window {
    unsigned start, words;
    const ArgumentLoad *leader; /* it goes here, which is before all the others */
    ArgumentLoad *members[WIDEST_LOAD];
    unsigned count;
} Window;

/* Why a load could not join a window. The later ones came nearer to it. */
typedef enum Obstacle { TOO_FAR, MISALIGNED, OTHER_PATH, PAST_THE_END, NO_ROOM } Obstacle;

typedef struct Merger {
    Rewrite *rw;
    ArgumentLoads loads; /* by their first words; one that has gone has no instruction */
    /* How far the arguments are known to reach: anywhere, and by block index. */
    unsigned promised_end, *loaded_end;
    Obstacle nearest_miss;
} Merger;

/* ---- Choosing a window ---- */

static bool runs_before(Rewrite *rw, const Inst *a, const Inst *b)
{
    return a->block == b->block ? order_precedes(rewrite_order(rw), a, b)
                                : flow_dominates(rewrite_flow(rw), a->block, b->block);
}

static bool note_miss(Merger *merger, Obstacle obstacle)
{
    merger->nearest_miss = MAX(merger->nearest_miss, obstacle);
    return false;
}

static bool is_known_to_exist(const Merger *merger, const Window *window, const Inst *place)
{
    return window->start + window->words <=
           MAX(merger->promised_end, merger->loaded_end[place->block->index]);
}

/* A load may join if it comes after the leader on every path, or before it. */
static bool admit(Merger *merger, Window *window, ArgumentLoad *load)
{
    const ArgumentLoad *leader = window->leader;
    if (!load->inst || load->end > window->start + window->words)
        return false;
    if (!stays_aligned(load, window->start))
        return leader && note_miss(merger, MISALIGNED);
    if (!leader || runs_before(merger->rw, load->inst, leader->inst))
        leader = load;
    else if (!runs_before(merger->rw, leader->inst, load->inst))
        return note_miss(merger, OTHER_PATH);
    if (window->leader && !is_known_to_exist(merger, window, leader->inst))
        return note_miss(merger, PAST_THE_END);
    window->leader = leader;
    window->members[window->count++] = load;
    return true;
}

static Window fill_window(Merger *merger, uint32_t index, unsigned start, unsigned words)
{
    Window window = {start, words};
    uint32_t end = MIN(merger->loads.count, index + WIDEST_LOAD);
    if (admit(merger, &window, &merger->loads.items[index]))
        for (uint32_t i = index + 1; i < end; i++)
            admit(merger, &window, &merger->loads.items[i]);
    return window;
}

static LiveRange life_of(const Pressure *pressure, const Window *window)
{
    LiveRange life = pressure_between(pressure, window->leader->inst, window->leader->inst);
    for (unsigned i = 0; i < window->count; i++) {
        const Inst *load = window->members[i]->inst;
        life.last = MAX(life.last, pressure_live_range(pressure, load->dst[0].reg).last);
        life.last = MAX(life.last, pressure_between(pressure, window->leader->inst, load).last);
    }
    return life;
}

/* The allocator reuses the words that die, but could only spill the tuple whole. */
static bool has_room(Merger *merger, const Window *window)
{
    const Pressure *pressure = rewrite_pressure(merger->rw);
    return pressure_has_room(pressure, BANK_SGPR, (int)window->words, life_of(pressure, window)) ||
           note_miss(merger, NO_ROOM);
}

/* The narrowest of those that take in this load and the most others. */
static Window best_window(Merger *merger, uint32_t index)
{
    const ArgumentLoad *load = &merger->loads.items[index];
    Window best = {.count = 1};
    for (unsigned words = 2; words <= WIDEST_LOAD; words *= 2) {
        for (unsigned start = load->first + 1; start-- && start + words >= load->end;) {
            Window window = fill_window(merger, index, start, words);
            if (window.count > best.count && has_room(merger, &window))
                best = window;
        }
    }
    return best;
}

/* ---- Staging ---- */

/* With XNACK a load that crosses a page may be replayed, so it must not overwrite its address. */
static Operand insert_wide_load(Rewrite *rw, const Window *window)
{
    const ArgumentLoad *leader = window->leader;
    Arena *arena = rw->function->arena;
    const char *opcode = arena_format(rw->drafts, "S_LOAD_DWORDX%u_IMM_ec", window->words);
    Inst *load = draft_access(rw, leader->inst, text_of(opcode));
    load->dst[0] = rewrite_new_register(rw, class_for_numbered_sgprs(2 * window->words));
    load->dst[0].flags |= OPERAND_EARLY_CLOBBER;
    *draft_field(load, MEMORY_SADDR) = leader->pointer;
    *draft_field(load, MEMORY_OFFSET) = immediate(4 * (int64_t)window->start);

    Annotations *annotations = ARENA_NEW(arena, Annotations);
    annotations->memory = text_of(arena_format(
        arena, "(dereferenceable invariant load (s%u), align 4, addrspace 4)", 32 * window->words));
    annotations->memory_flags = MEMORY_DESCRIBED | MEMORY_INVARIANT | MEMORY_DEREFERENCEABLE;
    load->annotations = annotations;
    return rewrite_insert_before(rw, leader->inst, load);
}

static Subreg words_at(unsigned first, unsigned count)
{
    return (Subreg){(uint8_t)(2 * first), (uint8_t)(2 * count)};
}

/* llc would not coalesce a tuple with a part of another that is misaligned, or that it overhangs,
 * so the users of such a load are given their parts one by one. */
static void stage_member(Rewrite *rw, const Window *window, Operand wide, const ArgumentLoad *load)
{
    const Reg *result = load->inst->dst[0].reg;
    unsigned place = load->start - window->start;
    rewrite_erase(rw, load->inst);
    if (load->start >= window->start && place + load->words <= window->words &&
        place % scalar_alignment(load->words) == 0) {
        rewrite_forward(rw, result, operand_part(wide, words_at(place, load->words)));
        return;
    }
    FOR_EACH_USE (use, result) {
        Subreg part = operand_extent(*use->operand);
        part.offset = (uint8_t)(part.offset + 2 * place);
        Operand *read = &rewrite_edit(rw, use->user)->src[source_index(use)];
        *read = with_value(*read, operand_part(wide, part));
    }
}

static void merge_window(Rewrite *rw, const Window *window)
{
    Pressure *pressure = rewrite_pressure(rw);
    LiveRange life = life_of(pressure, window);
    rewrite_begin(rw, window->leader->inst);
    Operand wide = insert_wide_load(rw, window);
    for (unsigned i = 0; i < window->count; i++)
        stage_member(rw, window, wide, window->members[i]);
    if (!rewrite_commit(rw))
        return;
    pressure_add(pressure, BANK_SGPR, (int)window->words, life);
    for (unsigned i = 0; i < window->count; i++) {
        pressure_set_live_range(pressure, window->members[i]->inst->dst[0].reg, (LiveRange){0});
        window->members[i]->inst = NULL;
    }
}

/* ---- The rule ---- */

static void collect_loads(Merger *merger)
{
    const Flow *flow = rewrite_flow(merger->rw);
    for (uint32_t i = 0; i < flow->count; i++) {
        const Block *block = flow->reverse_postorder[i], *above = flow_node(flow, block)->dominator;
        unsigned *end = &merger->loaded_end[block->index];
        *end = above ? merger->loaded_end[above->index] : 0;
        FOR_EACH_INST (inst, block) {
            ArgumentLoad load;
            if (!has_trait(inst, TRAIT_LOAD) || !match_argument_load(inst, &load))
                continue;
            VECTOR_PUSH(merger->rw->arena, merger->loads, load);
            *end = MAX(*end, load.start + load.words);
            if (has_memory_flag(inst, MEMORY_DEREFERENCEABLE))
                merger->promised_end = MAX(merger->promised_end, load.start + load.words);
        }
    }
}

static int by_first_word(const void *left, const void *right)
{
    const ArgumentLoad *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->inst->id > b->inst->id) - (a->inst->id < b->inst->id);
}

static void merge_from(Merger *merger, uint32_t index)
{
    static const char *const reasons[] = {
        [MISALIGNED] = "a part of the next argument would be a misaligned register",
        [OTHER_PATH] = "the next argument is loaded on another path",
        [PAST_THE_END] = "a wider load might read past the end of the arguments",
        [NO_ROOM] = "there are no SGPRs to spare for a wider load",
    };
    merger->nearest_miss = TOO_FAR;
    Window window = best_window(merger, index);
    if (window.count > 1) {
        merge_window(merger->rw, &window);
    } else if (merger->nearest_miss != TOO_FAR) {
        rewrite_begin(merger->rw, merger->loads.items[index].inst);
        refuse(merger->rw, NULL, "%s", reasons[merger->nearest_miss]);
    }
}

/* a = load p + 0 ... b = load p + 24  ==>  t = load 8 words from p;  a = t[0] ... b = t[6] */
static void merge_argument_loads(Rewrite *rw, const Function *function)
{
    if (!function->is_ssa || !function->is_entry || !function->argument_pointer.reg.halves ||
        rw->target->generation < GFX8)
        return;
    Merger merger = {rw, .loaded_end = ARENA_ARRAY(rw->arena, unsigned, function->blocks.count)};
    collect_loads(&merger);
    if (merger.loads.count < 2)
        return;
    qsort(merger.loads.items, merger.loads.count, sizeof(ArgumentLoad), by_first_word);
    for (uint32_t i = 0; i + 1 < merger.loads.count; i++)
        if (merger.loads.items[i].inst)
            merge_from(&merger, i);
}

static const Rule rules[] = {
    {"merge-argument-loads", "load several of a kernel's arguments at once, gaps and all",
     .at_function = merge_argument_loads},
};

static const RuleSet merge_rules = RULE_SET(rules);

const Pass arguments_pass = {
    .name = "merge-arguments",
    .summary = "move arguments in as few pieces as can be",
    .sets = SETS(&merge_rules),
    .erases_dead = true,
};
