/* The figures here were chosen with tests/mutation, for the most mistakes caught in a given time.
 */
#include "interp/effort.h"

#include "ir/memory.h"

#include <sys/param.h>

enum {
    USUAL_RUNS = 11,
    FEW_LANES = 2, /* with these a whole branch is often skipped */

    /* In instructions. */
    SHORT_FUNCTION = 200,
    LONG_FUNCTION = 1000,
    VERY_LONG_FUNCTION = 4000,

    /* Each lane of each word of registers takes memory. */
    MOST_WORDS_IN_MANY_LANES = 1 << 17,
};

static unsigned usual_runs(uint64_t length)
{
    return length < LONG_FUNCTION ? USUAL_RUNS : length < VERY_LONG_FUNCTION ? 7 : 5;
}

Effort effort_for(const Function *function, unsigned runs, uint32_t words)
{
    bool reads_other_lanes = false, loads_scalars = false;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            reads_other_lanes |= has_trait(inst, TRAIT_CROSS_LANE);
            loads_scalars |=
                memory_op_of(inst)->format == FORMAT_SMEM && !has_memory_flag(inst, MEMORY_GOT);
        }
    }
    uint64_t length = function->inst_ids;
    /* A kernel's arguments have one value in a run, however many lanes it has. */
    bool wants_many_runs = loads_scalars && length < LONG_FUNCTION;
    Effort effort = {
        .runs = runs ? runs : usual_runs(length),
        .fewest_steps = runs ? 0 : 1000,
        .visits = wants_many_runs ? 32 : 4,
        .run_steps = 1000 + 2 * length,
        .lanes = words > MOST_WORDS_IN_MANY_LANES              ? FEW_LANES
                 : length < SHORT_FUNCTION && !wants_many_runs ? 30
                                                               : 8,
        .wants_whole_wave = reads_other_lanes && length < LONG_FUNCTION,
    };
    effort.search_steps = effort.runs * (length + (wants_many_runs ? MIN(4000, 16 * length) : 500));
    effort.unobserved_steps = effort.runs * (20 * MIN(length, VERY_LONG_FUNCTION / 2) + 5000);
    return effort;
}

unsigned effort_lanes(const Effort *effort, unsigned run, unsigned wave_size)
{
    if (run % 4 == 3)
        return FEW_LANES;
    return effort->wants_whole_wave && run % USUAL_RUNS == 1 ? wave_size : effort->lanes;
}
