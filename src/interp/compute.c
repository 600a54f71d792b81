/* Carries values between the machine's registers and isa/meaning.h, which knows one lane only. What
 * involves other lanes, or EXEC, is here. */
#include "interp/compute.h"

/* ---- Copies ---- */

static void copy(Machine *machine, Place to, Operand from)
{
    machine_move(machine, to, place_of(machine, from), lanes_for(machine, to));
}

static Place part_at(Place whole, Subreg sub)
{
    return place_part(whole, sub.offset, sub.halves);
}

static void copy_to_scc(Machine *machine, Operand from)
{
    uint64_t within = low_mask(16 * operand_halves(from));
    Bits bits = machine_get(machine, from);
    machine_set(machine, physical_register(PHYS_SCC),
                (Bits){(bits.value & within) != 0, (bits.undefined & within) != 0});
}

/* IMPLICIT_DEF emits no code, so once registers are allocated their junk is what they held. */
static void make_undefined(Machine *machine, Operand operand)
{
    if (!machine->function->is_allocated) {
        machine_clobber(machine, operand);
        return;
    }
    Place place = place_of(machine, operand);
    uint64_t lanes = lanes_for(machine, place);
    for (unsigned half = 0; half < place.halves; half += 4) {
        Wave wave;
        machine_read(machine, place_part(place, half, 4), lanes, &wave);
        FOR_EACH_LANE (lane, lanes)
            wave.lane[lane].undefined = UINT64_MAX;
        machine_write(machine, place_part(place, half, 4), lanes, &wave);
    }
}

static bool compute_generic(Machine *machine, const Inst *inst)
{
    if (op_of(inst) == KILL || op_of(inst) == BUNDLE)
        return true;
    if (op_of(inst) == SI_INIT_M0 && inst->src_count) {
        copy(machine, place_of(machine, physical_register(PHYS_M0)), inst->src[0]);
        return true;
    }
    if (inst->dst_count != 1)
        return false;

    Place result = place_of(machine, inst->dst[0]);
    switch (op_of(inst)) {
    case IMPLICIT_DEF:
        make_undefined(machine, inst->dst[0]);
        return true;
    case COPY:
        if (same_value(inst->dst[0], physical_register(PHYS_SCC)))
            copy_to_scc(machine, inst->src[0]);
        else
            copy(machine, result, inst->src[0]);
        return true;
    case REG_SEQUENCE:
        for (unsigned i = 0; i < pair_count(inst); i++)
            copy(machine, part_at(result, sequence_place(inst, i)), pair_value(inst, i));
        return true;
    case INSERT_SUBREG:
        copy(machine, result, inst->src[0]);
        /* fall through */
    case SUBREG_TO_REG:
        copy(machine, part_at(result, inst->src[2].sub), inst->src[1]);
        return true;
    case EXTRACT_SUBREG:
        machine_move(machine, result, part_at(place_of(machine, inst->src[0]), inst->src[1].sub),
                     lanes_for(machine, result));
        return true;
    default:
        return false;
    }
}

/* ---- Operations within a lane ---- */

/* A 16-bit register is already the half that op_sel would choose. */
static Access access_of(Operand operand)
{
    unsigned ignored = operand_halves(operand) == 1 ? MODIFIER_OP_SEL : 0;
    return (Access){(uint8_t)(operand.modifiers & ~ignored), operand.sel};
}

static Computation computation_of(const Machine *machine, const Inst *inst)
{
    const Function *function = machine->function;
    uint32_t flags = inst->flags | (function->no_signed_zeros ? INST_NSZ : 0);
    Computation computation = {
        .target = &function->target,
        .mode = machine->mode,
        .form = inst->form,
        .dst = access_of(inst->dst[0]),
        .unused = inst->unused,
        .omod = inst->omod,
        .clamp = inst->clamp,
        .no_signed_zeros = machine->trusts_flags && (flags & INST_NSZ),
        .no_nans = machine->trusts_flags && (flags & INST_NNAN),
    };
    for (unsigned i = 0; i < inst->src_count; i++)
        computation.src[i] = access_of(inst->src[i]);
    return computation;
}

static void read_source(Machine *machine, Operand source, Type type, uint64_t lanes, Wave *wave)
{
    Place place = place_of(machine, source);
    if (is_immediate(source))
        place.constant = meaning_of_immediate(type, source.value);
    machine_read(machine, place, lanes, wave);
    if (type != TYPE_MASK && type != TYPE_SCC)
        return;
    FOR_EACH_LANE (lane, lanes) {
        uint64_t bit = type == TYPE_MASK ? lane : 0;
        wave->lane[lane] =
            (Bits){wave->lane[lane].value >> bit & 1, wave->lane[lane].undefined >> bit & 1};
    }
}

/* Inactive lanes get 0. */
static Bits gather_mask(const Wave *wave, uint64_t lanes)
{
    Bits mask = {0};
    FOR_EACH_LANE (lane, lanes) {
        mask.value |= (wave->lane[lane].value & 1) << lane;
        mask.undefined |= (wave->lane[lane].undefined & 1) << lane;
    }
    return mask;
}

static void write_result(Machine *machine, const Inst *inst, unsigned index, uint64_t lanes,
                         const Wave *wave)
{
    if (signature_of(inst)->dst[index] != TYPE_MASK) {
        machine_write(machine, place_of(machine, inst->dst[index]), lanes, wave);
        return;
    }
    Bits mask = gather_mask(wave, lanes);
    machine_set(machine, inst->dst[index], mask);
    if (operations[op_of(inst)].writes & STATE_EXEC)
        machine_set(machine, machine_mask(machine, WORD_EXEC), mask);
}

/* The mask's set bits below this lane, within one half of the wave, plus the addend. */
static Bits count_lanes_below(Op op, const Bits sources[MAX_SOURCES], uint64_t lane)
{
    uint32_t below = (uint32_t)(low_mask((unsigned)lane) >> (op == V_MBCNT_HI_U32_B32 ? 32 : 0));
    bool is_undefined = (sources[0].undefined & below) || (uint32_t)sources[1].undefined;
    return (Bits){count_ones(sources[0].value & below) + sources[1].value,
                  is_undefined ? UINT64_MAX : 0};
}

static Results evaluate(const Computation *computation, const Bits sources[MAX_SOURCES],
                        Bits preserved, uint64_t lane)
{
    switch (computation->form.op) {
    case V_MBCNT_LO_U32_B32:
    case V_MBCNT_HI_U32_B32:
        return (Results){{count_lanes_below(computation->form.op, sources, lane)}};
    case V_READFIRSTLANE_B32:
        return (Results){{sources[0]}};
    default:
        return meaning_evaluate(computation, sources, preserved);
    }
}

/* V_DIV_FMAS scales its result where VCC is set. Here that only has to change it. */
static void scale_by_vcc(Machine *machine, uint64_t lanes, Wave *result)
{
    Bits vcc = machine_get(machine, machine_mask(machine, WORD_VCC));
    FOR_EACH_LANE (lane, lanes) {
        result->lane[lane].value ^= vcc.value >> lane & 1;
        result->lane[lane].undefined |= vcc.undefined >> lane & 1;
    }
}

/* An OR that is marked disjoint promises that no bit is set in both of its sources. */
static bool breaks_promise(const Inst *inst, const Bits sources[MAX_SOURCES])
{
    uint64_t both =
        (sources[0].value | sources[0].undefined) & (sources[1].value | sources[1].undefined);
    return (inst->flags & INST_DISJOINT) && (both & low_mask(16 * operand_halves(inst->dst[0])));
}

static void compute_in_lanes(Machine *machine, const Inst *inst)
{
    const Signature *signature = signature_of(inst);
    uint64_t lanes = signature->dst[0] == TYPE_MASK || signature->dst[1] == TYPE_MASK
                         ? machine->exec
                         : lanes_for(machine, place_of(machine, inst->dst[0]));
    Wave sources[MAX_SOURCES];
    for (unsigned i = 0; i < inst->src_count; i++)
        read_source(machine, inst->src[i], signature->src[i], lanes, &sources[i]);

    Wave kept;
    const Operand *preserved = inst_preserved(inst);
    Place kept_place =
        preserved ? place_of(machine, *preserved) : (Place){.storage = STORAGE_UNDEFINED};
    machine_read(machine, kept_place, lanes, &kept);

    Computation computation = computation_of(machine, inst);
    Wave results[MAX_RESULTS];
    FOR_EACH_LANE (lane, lanes) {
        Bits in[MAX_SOURCES] = {0};
        for (unsigned i = 0; i < inst->src_count; i++)
            in[i] = sources[i].lane[lane];
        Results out = evaluate(&computation, in, kept.lane[lane], lane);
        if (machine->trusts_flags && breaks_promise(inst, in))
            out.dst[0].undefined = out.dst[1].undefined = UINT64_MAX;
        results[0].lane[lane] = out.dst[0];
        results[1].lane[lane] = out.dst[1];
    }
    if (operations[op_of(inst)].reads & STATE_VCC)
        scale_by_vcc(machine, lanes, &results[0]);
    for (unsigned i = 0; i < inst->dst_count; i++)
        write_result(machine, inst, i, lanes, &results[i]);
}

/* ---- Operations on a lane that is named by its number, active or not ---- */

/* A virtual register's inactive lanes are the allocator's to reuse, unless V_WRITELANE set them. */
static bool is_kept(const Machine *machine, Operand source, uint64_t lane)
{
    const Inst *def = def_of(source);
    return machine->exec >> lane & 1 || !def || op_of(def) == V_WRITELANE_B32;
}

static void move_named_lane(Machine *machine, const Inst *inst)
{
    unsigned last = target_wave_size(&machine->function->target) - 1;
    Bits number = machine_get(machine, inst->src[1]);
    uint64_t lane = number.value & last;
    Place result = place_of(machine, inst->dst[0]);
    Wave wave;
    machine_read(machine, place_of(machine, inst->src[0]), UINT64_C(1) << lane, &wave);

    uint64_t lanes = UINT64_C(1) << lane;
    if (op_of(inst) == V_WRITELANE_B32) {
        Bits written = wave.lane[lane];
        lanes = low_mask(last + 1);
        machine_read(machine, place_of(machine, inst->src[2]), lanes, &wave);
        wave.lane[lane] = written;
    } else if (!is_kept(machine, inst->src[0], lane)) {
        wave.lane[lane].undefined = UINT64_MAX;
    }
    if (number.undefined & last)
        FOR_EACH_LANE (each, lanes)
            wave.lane[each].undefined = UINT64_MAX;
    machine_write(machine, result, lanes, &wave);
}

/* ---- S_AND_SAVEEXEC and its kin ---- */

/* The name spells out the logic: S_ANDN1_SAVEEXEC_B32 is ~source & EXEC. */
static Bits combine_with_exec(const Machine *machine, Text logic, Bits source)
{
    uint64_t exec = machine->exec;
    if (text_strip_suffix(&logic, TEXT("N1")))
        source.value = ~source.value;
    if (text_strip_suffix(&logic, TEXT("N2")))
        exec = ~exec;

    Bits result = {source.value | exec, source.undefined & ~exec};
    if (text_contains(logic, TEXT("AND")))
        result = (Bits){source.value & exec, source.undefined & exec};
    else if (text_starts_with(logic, TEXT("X")))
        result = (Bits){source.value ^ exec, source.undefined};
    if (text_starts_with(logic, TEXT("N")) || text_is(logic, "XNOR"))
        result.value = ~result.value;
    return result;
}

static void change_exec(Machine *machine, const Inst *inst)
{
    Text name = operations[op_of(inst)].name;
    text_split(&name, '_');
    Text logic = text_split(&name, '_');
    Bits before = {machine->exec, 0};
    Bits after = combine_with_exec(machine, logic, machine_get(machine, inst->src[0]));

    unsigned words = type_of_result(inst) == TYPE_B64 ? 2 : 1;
    machine_set(machine, inst->dst[0], text_starts_with(name, TEXT("WREXEC")) ? after : before);
    machine_set(machine, physical_register(PHYS_WORDS(WORD_EXEC, words)), after);
    machine_set(machine, inst->dst[1], (Bits){machine->exec != 0, 0});
}

bool compute_inst(Machine *machine, const Inst *inst)
{
    if (has_trait(inst, TRAIT_GENERIC))
        return compute_generic(machine, inst);
    if (op_of(inst) == V_READLANE_B32 || op_of(inst) == V_WRITELANE_B32)
        move_named_lane(machine, inst);
    else if (has_trait(inst, TRAIT_SALU) && (operations[op_of(inst)].writes & STATE_EXEC))
        change_exec(machine, inst);
    else
        compute_in_lanes(machine, inst);
    return true;
}
