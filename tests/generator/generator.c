/* Makes a function in one of two ways: a skeleton filled with quotes of models, or a whole model.
 * Either is then stirred with invented instructions and mutations. */
#include "generator.h"

#include "builder.h"
#include "skeleton.h"

#include <assert.h>
#include <inttypes.h>

bool generator_start(Generator *generator, Arena *arena, const char *folder)
{
    for (unsigned i = 0; target_name_at(i); i++)
        VECTOR_PUSH(arena, generator->gpus, target_name_at(i));
    return models_load(&generator->models, arena, folder);
}

/* The model's own GPU is sure to have its opcodes, so it is chosen most often. */
static Target choose_gpu(const Generator *generator, Random *random, Program *program)
{
    static const char *const features[] = {"", "", "+wavefrontsize64", "-real-true16",
                                           "+wavefrontsize64,-real-true16"};
    Target target;
    if (generator->cpu) {
        program->cpu = generator->cpu;
        program->features = generator->features;
    } else if (chance(random, 50)) {
        program->cpu = generator->gpus.items[random_below(random, generator->gpus.count)];
        target_find(text_of(program->cpu), &target);
        program->features = target.generation >= GFX10 ? ONE_OF(random, features) : NULL;
    }
    target_find(text_of(program->cpu), &target);
    target_apply_features(&target, text_of(program->features ? program->features : ""));
    return target;
}

/* The model's text, less the lines that name it, and perhaps in another floating-point mode. */
static void add_model(Buffer *out, Random *random, const Program *model)
{
    if (!text_contains(model->function, TEXT("machineFunctionInfo")) && chance(random, 30))
        skeleton_add_mode(out, random);
    for (Text rest = model->function; rest.length;) {
        Text line = text_split(&rest, '\n');
        if (!text_starts_with(line, TEXT("---")) && !text_starts_with(line, TEXT("name:")) &&
            !text_starts_with(line, TEXT("#")))
            buffer_format(out, "%.*s\n", TEXT_ARGS(line));
    }
}

static void stir(Builder *b, unsigned inventions, unsigned mutations)
{
    for (unsigned i = random_below(b->random, inventions + 1); i; i--) {
        if (chance(b->random, 30))
            add_phi(b);
        invent(b, random_place(b), random_op(b));
    }
    for (unsigned i = random_below(b->random, mutations + 1); i; i--)
        mutate(b);
}

static void fill_skeleton(Builder *b, const Model *model)
{
    b->fixed_insts = b->function->inst_ids;
    stir(b, 3, 0);
    quote(b, model->function);
    while (chance(b->random, 40))
        quote(b, chance(b->random, 30) ? model->function
                                       : models_pick(b->models, b->random)->function);
    stir(b, 5, 4);
    if (b->function->blocks.count == 1 && chance(b->random, 8))
        redefine(b);
}

/* Lanes that are switched on outright have not written the VGPRs defined so far. */
static bool widens_exec(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->dst_count && is_physical(inst->dst[0]) &&
                phys_state(inst->dst[0].phys) == STATE_EXEC)
                return true;
    return false;
}

static void vary_model(Builder *b)
{
    bool can_grow = !widens_exec(b->function);
    if (can_grow && chance(b->random, 15))
        quote(b, models_pick(b->models, b->random)->function);
    stir(b, can_grow && chance(b->random, 50) ? 3 : 0, 5);
}

/* Nothing here can tell whether another GPU takes an unmodelled instruction's operands. */
static bool can_move_whole(const Function *model, const Target *target)
{
    if (model->target.generation == target->generation &&
        model->target.features == target->features)
        return true;
    FOR_EACH_BLOCK (block, model)
        FOR_EACH_INST (inst, block)
            FOR_EACH_SOURCE (source, inst)
                if (op_of(inst) == UNMODELLED && is_register(*source))
                    return false;
    return target_wave_size(&model->target) == target_wave_size(target);
}

/* Whether llc can read it among others. llc allows no PHI in a function whose later blocks have
 * live-ins. */
static bool suits_sample(const Model *model)
{
    FOR_EACH_BLOCK (block, model->function)
        if (block->index && block->live_ins.count && !model->function->is_allocated)
            return false;
    return !model->program.module.length;
}

/* False if the model does not suit the GPU. */
static bool try_generate(const Generator *generator, Random *random, uint64_t number, Arena *arena,
                         Generated *generated)
{
    const Model *model = generated->model = models_pick(&generator->models, random);
    Program *program = &generated->program;
    *program = model->program;
    Target target = choose_gpu(generator, random, program);
    bool whole = chance(random, 50) && can_move_whole(model->function, &target) &&
                 (!generator->cpu || suits_sample(model));
    if (!whole)
        program->module = TEXT("");

    Buffer text = {.arena = arena};
    if (program->module.length)
        buffer_format(&text, "---\nname: %.*s\n", TEXT_ARGS(model->function->name));
    else
        buffer_format(&text, "---\nname: f%" PRIu64 "\n", number);
    if (whole)
        add_model(&text, random, &model->program);
    else if (chance(random, 8))
        skeleton_add_allocated(&text, random, &target);
    else
        skeleton_add_ssa(&text, random, &target);
    program->function = buffer_text(&text);

    Diagnostics silent = {0};
    Parsed parsed = program_parse(arena, program, &silent);
    Function *function = parsed.function;
    assert(function || whole); /* a model may not suit the GPU, but a skeleton must */
    if (!function || !function->blocks.count ||
        (whole && !function_is_valid(function, arena, &silent)))
        return false;

    Builder b = {.random = random,
                 .models = &generator->models,
                 .function = function,
                 .target = &function->target,
                 .flow = flow_analyse(function, arena)};
    if (whole)
        vary_model(&b);
    else
        fill_skeleton(&b, model);
    finish(&b);
    program->function = program_print(arena, &parsed);
    return true;
}

Generated generate(const Generator *generator, Random *random, uint64_t number, Arena *arena)
{
    Generated generated;
    while (!try_generate(generator, random, number, arena, &generated))
        continue;
    return generated;
}
