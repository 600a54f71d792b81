/* What is known of the opcodes that the table leaves out, from how their names begin. */
#include "isa/families.h"

#include "base/vector.h"

enum {
    LOAD = TRAIT_GENERIC | TRAIT_LOAD,
    EFFECT = TRAIT_GENERIC | TRAIT_EFFECTS,
    CALL = EFFECT | TRAIT_CALL,
    BRANCH = EFFECT | TRAIT_TERMINATOR,
    JUMP = BRANCH | TRAIT_BARRIER,
    TAIL_CALL = JUMP | TRAIT_CALL,
};

typedef struct Row {
    const char *names; /* patterns, as for name_matches */
    Traits traits;
    uint16_t flags;
} Row;

/* The first row that has a name is its own. */
static const Row families[] = {
    {"BUFFER_LOAD_* GLOBAL_LOAD_* FLAT_LOAD_* SCRATCH_LOAD_* TBUFFER_LOAD_* CLUSTER_LOAD_* "
     "S_LOAD_* S_BUFFER_LOAD_* S_SCRATCH_LOAD_* DS_READ* DS_LOAD_* "
     "IMAGE_LOAD* IMAGE_SAMPLE* IMAGE_GATHER4* IMAGE_MSAA_LOAD* IMAGE_GET_* ",
     LOAD},
    {"SI_TCRETURN_* SI_CS_CHAIN_TC_* ", TAIL_CALL},
    {"SI_CALL_ISEL S_CALL_B64* S_SWAPPC_B64* G_SI_CALL STACKMAP PATCHPOINT STATEPOINT FENTRY_CALL "
     "PATCHABLE_EVENT_CALL PATCHABLE_TYPED_EVENT_CALL ",
     CALL},
    {"S_ENDPGM_* S_CODE_END* S_BRANCH_pad_s_nop S_ADD_PC_I64* SI_WHOLE_WAVE_FUNC_RETURN "
     "G_BR G_BRINDIRECT G_BRJT G_AMDGPU_WHOLE_WAVE_FUNC_RETURN ",
     JUMP},
    {"S_CBRANCH_G_FORK S_CBRANCH_I_FORK S_CBRANCH_JOIN ", EFFECT},
    {"S_CBRANCH_CDBG* S_SUBVECTOR_LOOP_* SI_BR_UNDEF SI_KILL_I1_TERMINATOR "
     "SI_KILL_F32_COND_IMM_TERMINATOR G_BRCOND G_INVOKE_REGION_START FAULTING_OP PATCHABLE_RET "
     "S_CBRANCH_SCC0_* S_CBRANCH_SCC1_* S_CBRANCH_VCCZ_* S_CBRANCH_VCCNZ_* S_CBRANCH_EXECZ_* "
     "S_CBRANCH_EXECNZ_* ",
     BRANCH},

    /* Memory */
    {"DS_SWIZZLE_* DS_PERMUTE_* DS_BPERMUTE_* ", EFFECT, FAMILY_CROSS_LANE},
    {"BUFFER_* TBUFFER_* GLOBAL_* FLAT_* SCRATCH_* DS_* LDS_* IMAGE_* TENSOR_* EXP EXP_* "
     "S_STORE_* S_BUFFER_* S_SCRATCH_* S_ATOMIC_* S_PREFETCH_* S_ATC_PROBE_* S_DCACHE_* "
     "S_ICACHE_INV S_GL1_INV ATOMIC_FENCE ",
     EFFECT},

    /* Pseudo-instructions */
    {"G_* SI_* ADJCALLSTACKUP ADJCALLSTACKDOWN WQM SOFT_WQM STRICT_* ENTER_STRICT_* EXIT_STRICT_* "
     "WWM_COPY WAVE_* SCHED_* IGLP_OPT GET_* FPTRUNC_* ENDPGM_TRAP SIMULATED_TRAP "
     "CFI_INSTRUCTION EH_LABEL GC_LABEL ANNOTATION_LABEL INIT_UNDEF COPY_TO_REGCLASS COPY_LANEMASK "
     "LIFETIME_* PSEUDO_PROBE ARITH_FENCE LOAD_STACK_GUARD PREALLOCATED_* LOCAL_ESCAPE PATCHABLE_* "
     "ICALL_BRANCH_FUNNEL FAKE_USE MEMBARRIER JUMP_TABLE_DEBUG_INFO RELOC_NONE CONVERGENCECTRL_* ",
     EFFECT},

    /* Scalar control, and registers chosen at run time */
    {"S_WAIT* S_BARRIER* S_NOP S_SLEEP* S_WAKEUP* S_TRAP S_SENDMSG* S_SET_* S_SETHALT S_SETKILL "
     "S_SETPRIO* S_SETVSKIP S_GET_* S_GETREG_* S_GETPC_* S_RFE_* S_MEMTIME S_MEMREALTIME "
     "S_TTRACEDATA* S_INCPERFLEVEL S_DECPERFLEVEL S_CLAUSE S_VERSION S_DELAY_ALU S_INST_PREFETCH "
     "S_DENORM_MODE S_ROUND_MODE S_ALLOC_VGPR S_MONITOR_SLEEP S_MOVREL* S_INDIRECT_* S_CMOV_B32 "
     "S_CMOV_B64 S_CMOVK_I32 S_MOV_B32_sideeffects S_INVERSE_BALLOT_* S_ADD_CO_PSEUDO "
     "S_SUB_CO_PSEUDO S_UADDO_PSEUDO S_USUBO_PSEUDO S_SINGLEUSE_VDST ",
     EFFECT},

    /* Vector operations across lanes or registers, and those with a layout of their own */
    {"V_MFMA_* V_SMFMAC_* V_WMMA_* V_SWMMAC_* V_PERMLANE* V_MOV_B64_DPP_PSEUDO ", EFFECT,
     FAMILY_CROSS_LANE},
    {"V_DUAL_* V_INTERP_* V_SET_INACTIVE_* V_MOVREL* V_SWAPREL_* V_INDIRECT_* V_MOV_B32_indirect_* "
     "V_NOP_* V_CLREXCP_* V_PIPEFLUSH_* V_ILLEGAL V_CMPS_* V_CMPSX_* V_CNDMASK_B64_PSEUDO "
     "V_SCREEN_PARTITION_* ",
     EFFECT},
    {"V_QSAD_* V_MQSAD_* "
     "V_PK_FMAC_F16_* V_DOT2_F16_F16_* V_DOT2_BF16_BF16_* V_DOT4_F32_* V_CVT_PKACCUM_* ",
     EFFECT, FAMILY_LANEWISE},

    /* Small floats, and what else is new in gfx950 and gfx1250 */
    {"V_CVT_SCALE* V_CVT_SR_* V_CVT_F16_BF8_* V_CVT_F16_FP8_* V_CVT_F32_BF8_* V_CVT_F32_FP8_* "
     "V_CVT_PK_BF8_* V_CVT_PK_FP8_* V_CVT_PK_F16_BF8_* V_CVT_PK_F16_FP8_* V_CVT_PK_F32_* "
     "V_BITOP3_* V_PRNG_* V_ASHR_PK_* V_SAT_PK4_* V_PERM_PK16_* V_TANH_* V_ADD_MIN_* V_ADD_MAX_* "
     "V_ADD_U64_* V_SUB_U64_* V_MUL_U64_* V_MIN_I64_* V_MIN_U64_* V_MAX_I64_* V_MAX_U64_* "
     "V_MAD_NC_* V_MAD_U32_e64* V_FMAAK_F64 V_FMAMK_F64 V_PK_ADD_MIN_* V_PK_ADD_MAX_* V_PK_MIN3_* "
     "V_PK_MAX3_* ",
     EFFECT, FAMILY_LANEWISE},
};

/* Flags that cut across the families. Every row that has a name counts. */
static const Row marks[] = {
    {"S_*", .flags = FAMILY_SCALAR},
    {"G_* REG_SEQUENCE SUBREG_TO_REG", .flags = FAMILY_UNCLASSED},
    {"WQM SOFT_WQM STRICT_* V_SET_INACTIVE* IMAGE_SAMPLE* IMAGE_GATHER4* IMAGE_GET_LOD* "
     "LDS_PARAM_LOAD* LDS_DIRECT_LOAD* DS_PARAM_LOAD* DS_DIRECT_LOAD* SI_INIT_WHOLE_WAVE "
     "SI_WHOLE_WAVE_FUNC_SETUP",
     .flags = FAMILY_WHOLE_QUAD},
    {"IMAGE_SAMPLE_L_* IMAGE_SAMPLE_LZ_*", .flags = FAMILY_EXPLICIT_LOD},
    {"EXP EXP_*", .flags = FAMILY_EXPORT},
    {"S_WAIT* S_DELAY_ALU", .flags = FAMILY_HARD_WAIT},
    {"SI_KILL_* SI_DEMOTE_*", .flags = FAMILY_KILLS_LANES},
    {"S_BARRIER*", .flags = FAMILY_BARRIER},
    {"ATOMIC_FENCE G_FENCE", .flags = FAMILY_FENCE},
    {"S_ROUND_MODE", .flags = FAMILY_SETS_ROUND_MODE},
    {"S_DENORM_MODE", .flags = FAMILY_SETS_DENORM_MODE},
    {"SI_SPILL_S32_TO_VGPR", .flags = FAMILY_SPILL_TO_LANE},
    {"SI_RESTORE_S32_FROM_VGPR", .flags = FAMILY_RESTORE_FROM_LANE},
};

bool name_matches(Text name, const char *patterns)
{
    for (Text rest = text_of(patterns); rest.length;) {
        Text pattern = text_split(&rest, ' ');
        if (text_strip_suffix(&pattern, TEXT("*")) ? text_starts_with(name, pattern)
                                                   : text_equal(name, pattern))
            return true;
    }
    return false;
}

bool name_has_word(Text name, const char *patterns)
{
    while (name.length)
        if (name_matches(text_split(&name, '_'), patterns))
            return true;
    return false;
}

/* Whether it is one generation's own encoding, as S_NOP_vi is. llc makes these only as it emits. */
static bool is_machine_encoding(Text name)
{
    const char *underscore = memrchr(name.start, '_', name.length);
    return underscore && name_matches(text_between(underscore + 1, text_end(name)), "si vi gfx*");
}

/* Whether these are suffixes that the table leaves out: DPP's, gfx1250's, or a rare true16 one. */
static bool is_other_spelling(Op op, Text suffixes)
{
    bool is_halved =
        text_starts_with(suffixes, TEXT("t16")) || text_starts_with(suffixes, TEXT("fake16"));
    return (is_halved && text_contains(op_name(op), TEXT("16"))) ||
           text_contains(suffixes, TEXT("dpp")) || text_contains(suffixes, TEXT("gfx1250"));
}

/* An operation of the table under suffixes that it leaves out, or one that is like them. */
static bool find_by_operation(Text name, Family *family)
{
    /* Operations are in capitals, and suffixes in small letters. */
    Text operation = {name.start, 0}, suffixes = name;
    while (suffixes.length && !(*suffixes.start >= 'a' && *suffixes.start <= 'z'))
        operation = text_between(name.start, text_end(text_split(&suffixes, '_')));
    Op op = op_find(operation);
    family->traits = EFFECT | (operations[op].traits & TAIL_CALL);
    /* After LLVM 22, more operations have a twin that ends a block. */
    bool ends_block = name_has_word(suffixes, "term");
    family->traits |= ends_block ? TRAIT_TERMINATOR : 0;
    bool is_bf16 = text_starts_with(name, TEXT("V_")) && text_contains(name, TEXT("_BF16"));
    if (is_bf16 || (operations[op].traits & TRAIT_VALU))
        family->flags |=
            operations[op].traits & TRAIT_CROSS_LANE ? FAMILY_CROSS_LANE : FAMILY_LANEWISE;
    return (op && (ends_block || is_other_spelling(op, suffixes))) || is_bf16 ||
           is_machine_encoding(name);
}

static bool find_by_row(Text name, Family *family)
{
    for (const Row *row = families; row < families + COUNT_OF(families); row++) {
        if (!name_matches(name, row->names))
            continue;
        /* A load into LDS is a store, and one that returns nothing is there for its effect. */
        family->traits =
            row->traits == LOAD && name_has_word(name, "LDS nortn") ? EFFECT : row->traits;
        family->flags |= row->flags;
        return true;
    }
    return false;
}

bool family_find(Text name, Family *family)
{
    *family = (Family){.memory = memory_op_named(name), .identity = opcode_identity(name)};
    bool is_found = find_by_row(name, family) || find_by_operation(name, family);
    for (const Row *row = marks; row < marks + COUNT_OF(marks); row++)
        family->flags |= name_matches(name, row->names) ? row->flags : 0;
    if (name_has_word(name, "soft"))
        family->flags &= (uint16_t)~FAMILY_HARD_WAIT;
    if ((family->flags & FAMILY_LANEWISE) && name_has_word(name, "dpp*"))
        family->flags ^= FAMILY_LANEWISE | FAMILY_CROSS_LANE;
    return is_found;
}

uint64_t opcode_identity(Text name)
{
    static const char *const ignored = "IMM32 OFFEN OFFSET SADDR SVS ST "
                                       "mac vgprcd twoaddr threeaddr agpr";
    uint64_t identity = 0;
    while (name.length) {
        Text word = text_split(&name, '_');
        if (!name_matches(word, ignored))
            identity = text_hash(identity, word);
    }
    return identity;
}

void print_saddr_opcode(Buffer *out, Text name)
{
    bool is_true16 = text_strip_suffix(&name, TEXT("_t16"));
    buffer_format(out, "%.*s_SADDR%s", TEXT_ARGS(name), is_true16 ? "_t16" : "");
}
