/* Structured control flow as llc's instruction selection leaves it: uniform and divergent branches
 * and loops, and EXEC narrowed within a block. Every loop ends within four iterations. */
#include "skeleton.h"

enum { VECTOR_INPUTS = 4, SCALAR_INPUTS = 3 };

typedef struct Skeleton {
    Buffer *out;
    Random *random;
    unsigned wave;         /* 32 or 64, as in S_MOV_B64 and sreg_64 */
    const char *low;       /* "_lo" in wave32, as in $exec_lo */
    unsigned block;        /* the one being written */
    unsigned blocks, regs; /* the next free numbers */
} Skeleton;

static void add_statements(Skeleton *s, unsigned depth);

PRINTF_LIKE(2, 3) static void line(Skeleton *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add_string(s->out, "    ");
    buffer_vformat(s->out, format, arguments);
    buffer_add_char(s->out, '\n');
    va_end(arguments);
}

static void start_block(Skeleton *s, unsigned number)
{
    buffer_format(s->out, "  bb.%u:\n", number);
    s->block = number;
}

static unsigned vector_input(Skeleton *s)
{
    return random_below(s->random, VECTOR_INPUTS);
}

static unsigned add_compare(Skeleton *s, const char *condition, unsigned a, unsigned b)
{
    line(s, "%%%u:sreg_%u = V_CMP_%s_U32_e64 %%%u, %%%u, implicit $exec", s->regs, s->wave,
         condition, a, b);
    return s->regs++;
}

static unsigned add_lane_condition(Skeleton *s)
{
    unsigned a = vector_input(s);
    return add_compare(s, "LT", a, (a + 1) % VECTOR_INPUTS);
}

#define CHANGES_EXEC "implicit-def $exec, implicit-def $scc, implicit $exec"

/* SI_IF or SI_ELSE, and the statements that it guards. Gives the mask that it saves. */
static unsigned add_guarded(Skeleton *s, const char *opcode, unsigned mask, unsigned depth)
{
    unsigned saved = s->regs++;
    unsigned guarded = s->blocks++;
    unsigned after = s->blocks++;
    line(s, "%%%u:sreg_%u = %s %%%u, %%bb.%u, " CHANGES_EXEC, saved, s->wave, opcode, mask, after);
    line(s, "S_BRANCH %%bb.%u", guarded);
    start_block(s, guarded);
    add_statements(s, depth);
    start_block(s, after);
    return saved;
}

static void add_divergent_if(Skeleton *s, unsigned depth)
{
    unsigned saved = add_guarded(s, "SI_IF", add_lane_condition(s), depth);
    if (chance(s->random, 40))
        saved = add_guarded(s, "SI_ELSE", saved, depth);
    line(s, "SI_END_CF %%%u, " CHANGES_EXEC, saved);
}

static void add_uniform_if(Skeleton *s, unsigned depth)
{
    unsigned otherwise = s->blocks++;
    if (chance(s->random, 70)) {
        line(s, "S_CMP_LT_U32 %%%u, %%%u, implicit-def $scc", VECTOR_INPUTS, VECTOR_INPUTS + 1);
        line(s, "S_CBRANCH_SCC1 %%bb.%u, implicit $scc", otherwise);
    } else {
        line(s, "$vcc%s = COPY %%%u", s->low, add_lane_condition(s));
        line(s, "S_CBRANCH_VCCZ %%bb.%u, implicit $vcc", otherwise);
    }
    start_block(s, s->blocks++);
    add_statements(s, depth);

    unsigned join = s->blocks++;
    if (chance(s->random, 50))
        line(s, "S_BRANCH %%bb.%u", join);
    start_block(s, otherwise);
    start_block(s, join);
}

/* A scalar counts the iterations. In a divergent loop, each lane has its own limit. */
static void add_loop(Skeleton *s, bool divergent, unsigned depth)
{
    unsigned zero = s->regs++;
    unsigned count = s->regs++;
    unsigned next = s->regs++;
    unsigned none = s->regs++;
    unsigned gone = s->regs++;
    unsigned now_gone = s->regs++;
    unsigned limit = s->regs++;
    unsigned entry = s->block;
    unsigned header = s->blocks++;
    unsigned latch = s->blocks++;

    line(s, "%%%u:sreg_32 = S_MOV_B32 0", zero);
    if (divergent) {
        line(s, "%%%u:sreg_%u = S_MOV_B%u 0", none, s->wave, s->wave);
        line(s, "%%%u:vgpr_32 = V_AND_B32_e64 3, %%%u, implicit $exec", limit, vector_input(s));
    }
    start_block(s, header);
    line(s, "%%%u:sreg_32 = PHI %%%u, %%bb.%u, %%%u, %%bb.%u", count, zero, entry, next, latch);
    if (divergent)
        line(s, "%%%u:sreg_%u = PHI %%%u, %%bb.%u, %%%u, %%bb.%u", gone, s->wave, none, entry,
             now_gone, latch);
    add_statements(s, depth);

    start_block(s, latch);
    line(s, "%%%u:sreg_32 = S_ADD_I32 %%%u, 1, implicit-def $scc", next, count);
    if (divergent) {
        line(s, "%%%u:sreg_%u = SI_IF_BREAK %%%u, %%%u, implicit-def $scc", now_gone, s->wave,
             add_compare(s, "GT", next, limit), gone);
        line(s, "SI_LOOP %%%u, %%bb.%u, " CHANGES_EXEC, now_gone, header);
    } else {
        line(s, "S_CMP_LT_U32 %%%u, 2, implicit-def $scc", next);
        line(s, "S_CBRANCH_SCC1 %%bb.%u, implicit $scc", header);
    }
    start_block(s, s->blocks++);
    if (divergent)
        line(s, "SI_END_CF %%%u, " CHANGES_EXEC, now_gone);
}

/* The lanes never come back, for they would read VGPRs that they had not written. */
static void add_narrowed_exec(Skeleton *s)
{
    unsigned condition = add_lane_condition(s);
    line(s, "%%%u:sreg_%u = S_AND_SAVEEXEC_B%u %%%u, " CHANGES_EXEC, s->regs++, s->wave, s->wave,
         condition);
}

static void add_statements(Skeleton *s, unsigned depth)
{
    while (depth && chance(s->random, depth == 1 ? 15 : 45) && s->blocks < 12) {
        unsigned kind = random_below(s->random, 10);
        if (kind < 3)
            add_divergent_if(s, depth - 1);
        else if (kind < 5)
            add_uniform_if(s, depth - 1);
        else if (kind < 9)
            add_loop(s, kind < 8, depth - 1);
        else
            add_narrowed_exec(s);
    }
}

void skeleton_add_mode(Buffer *out, Random *random)
{
    static const char *const keys[] = {"ieee",
                                       "dx10-clamp",
                                       "fp32-input-denormals",
                                       "fp32-output-denormals",
                                       "fp64-fp16-input-denormals",
                                       "fp64-fp16-output-denormals"};
    /* Output modifiers need most of them off. */
    unsigned percent_on = chance(random, 50) ? 10 : 60;
    buffer_add_string(out, "machineFunctionInfo:\n  mode:\n");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        buffer_format(out, "    %s: %s\n", keys[i], chance(random, percent_on) ? "true" : "false");
    if (chance(random, 20))
        buffer_add_string(out, "  noSignedZerosFPMath: true\n");
}

static Skeleton start(Buffer *out, Random *random, const Target *target)
{
    bool wave32 = target_has(target, FEATURE_WAVE32);
    Skeleton s = {out, random, target_wave_size(target), wave32 ? "_lo" : "", .blocks = 1};
    if (chance(random, 60))
        skeleton_add_mode(out, random);
    buffer_add_string(out, "tracksRegLiveness: true\nbody: |\n");
    start_block(&s, 0);
    line(&s, "liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr4_vgpr5, $sgpr0, $sgpr1, $sgpr2, "
             "$sgpr4_sgpr5");
    return s;
}

void skeleton_add_ssa(Buffer *out, Random *random, const Target *target)
{
    Skeleton s = start(out, random, target);
    for (unsigned i = 0; i < VECTOR_INPUTS; i++)
        line(&s, "%%%u:vgpr_32 = COPY $vgpr%u", s.regs++, i);
    for (unsigned i = 0; i < SCALAR_INPUTS; i++)
        line(&s, "%%%u:sreg_32 = COPY $sgpr%u", s.regs++, i);
    line(&s, "%%%u:%.*s = COPY $vgpr4_vgpr5", s.regs++,
         TEXT_ARGS(class_for(target, BANK_VGPR, 4)->name));
    line(&s, "%%%u:sreg_64 = COPY $sgpr4_sgpr5", s.regs++);
    add_statements(&s, 2);
    line(&s, "S_ENDPGM 0");
}

void skeleton_add_allocated(Buffer *out, Random *random, const Target *target)
{
    Skeleton s = start(out, random, target);
    if (chance(random, 30)) {
        line(&s, "$vcc%s = V_CMP_LT_U32_e64 $vgpr0, $vgpr1, implicit $exec", s.low);
        line(&s, "S_CMP_LT_U32 $sgpr0, $sgpr1, implicit-def $scc");
        start_block(&s, 1);
        line(&s, "liveins: $vgpr0, $vgpr1, $vgpr4_vgpr5, $sgpr0, $sgpr4_sgpr5, $vcc%s, $scc",
             s.low);
        line(&s, "S_NOP 0, implicit $vcc%s, implicit $scc", s.low);
    }
    line(&s, "S_ENDPGM 0");
}
