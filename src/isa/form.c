/* Forms: which encodings each GPU has of an operation, their fields, and their names in MIR. */
#include "isa/formats.h"
#include "isa/rates.h"

/* One variant of a format. An encoding with no needs is not an opcode at all. */
typedef struct Spelling {
    Needs needs[ENCODING_DPP]; /* those of the DPP encodings follow from these */
    Needs also;      /* other GPUs that take its e64 encoding, but have a variant to prefer */
    uint32_t fields; /* that this variant adds */
} Spelling;

#define FIXED(gpus) .needs[ENCODING_FIXED] = (gpus)
#define E32(gpus) .needs[ENCODING_E32] = (gpus)
#define E64(gpus) .needs[ENCODING_E64] = (gpus)
#define SDWA(gpus) .needs[ENCODING_SDWA] = (gpus)
#define E32_E64(gpus) E32(gpus), E64(gpus)
#define ALL_THREE(gpus) E32_E64(gpus), SDWA(gpus)
#define ALSO(gpus) .also = (gpus)
#define ADDING(more) .fields = (more)
#define PLAIN(...) [VARIANT_PLAIN] = {__VA_ARGS__}
#define VARIANT(name, ...) [VARIANT_##name] = {__VA_ARGS__}

/* From gfx11 on, a 16-bit operand is either half a register (true16) or a whole one (fake16). */
#define HALVES(encodings, more)                                                   \
    VARIANT(TRUE16, encodings(GFX11_UP | WITH(TRUE16)), ADDING(OP_SEL | (more))), \
        VARIANT(FAKE16, encodings(GFX11_UP), ADDING(more))

// clang-format off
static const Spelling formats[FORMAT_COUNT][VARIANT_COUNT] = {
    [BARE]           = {PLAIN(FIXED(ANY_GPU))},
    [BARE_16]        = {PLAIN(FIXED(UP_TO_GFX10)), VARIANT(TRUE16, FIXED(WITH(TRUE16))),
                        VARIANT(FAKE16, FIXED(GFX11_UP))},
    [VOP]            = {PLAIN(ALL_THREE(ANY_GPU))},
    [VOP_NO_SDWA]    = {PLAIN(E32_E64(ANY_GPU))},
    [VOP_16]         = {PLAIN(ALL_THREE(UP_TO_GFX10)), HALVES(E32_E64, 0)},
    [VOP3]           = {PLAIN(E64(ANY_GPU))},
    [VOP3_16]        = {PLAIN(E64(UP_TO_GFX10), ADDING(OP_SEL)), HALVES(E64, OP_SEL)},
    [VOP3P]          = {PLAIN(FIXED(ANY_GPU), ADDING(CLAMP | OP_SEL | OP_SEL_HI | NEG))},
    [VOP3P_MIX]      = {PLAIN(FIXED(ANY_GPU), ADDING(CLAMP | OP_SEL | OP_SEL_HI))},
    [VOP3P_BYTES]    = {PLAIN(FIXED(ANY_GPU), ADDING(CLAMP | MODS | NEG))},

    [VOP_CARRY]      = {PLAIN(E32(UP_TO_GFX9), E64(ANY_GPU), SDWA(UP_TO_GFX9))},
    [VOP_MAC]        = {PLAIN(E32_E64(ANY_GPU), SDWA(UP_TO_GFX8))},
    [VOP_FMAC_16]    = {PLAIN(E32_E64(UP_TO_GFX10), SDWA(NO_GPU)), HALVES(E32_E64, 0)},
    [VOP_INTEGER_16] = {PLAIN(ALL_THREE(UP_TO_GFX9)), HALVES(E64, 0),
                        VARIANT(OPSEL, E64(GFX10_UP | UP_TO_GFX10), ADDING(CLAMP | OP_SEL))},
    [VOP_TRUE16]     = {PLAIN(ALL_THREE(NO_GPU)),
                        VARIANT(TRUE16, E32_E64(WITH(TRUE16)), ADDING(OP_SEL))},
    [VOP_DOT]        = {PLAIN(E32(ANY_GPU), E64(UP_TO_GFX9))},
    [VOP_MUL_LEGACY] = {PLAIN(E32(WITHOUT(GFX90A)), E64(ANY_GPU), SDWA(WITHOUT(GFX90A)))},
    [VOP_PKRTZ]      = {PLAIN(E32(NOT_GFX8_GFX9), E64(ANY_GPU), SDWA(GFX10_UP))},
    [VOP_CMPX]       = {PLAIN(ALL_THREE(UP_TO_GFX9)), VARIANT(NOSDST, ALL_THREE(GFX10_UP))},
    [VOP_CMPX_64]    = {PLAIN(E32_E64(UP_TO_GFX9)), VARIANT(NOSDST, E32_E64(GFX10_UP))},
    [VOP3_ONCE_E32]  = {PLAIN(E32(UP_TO_GFX7), E64(ANY_GPU), SDWA(NO_GPU))},
    [VOP3_LATER_E32] = {PLAIN(E64(UP_TO_GFX11)), VARIANT(GFX12, E32_E64(GFX12_UP))},
    [VOP3_HALVES]    = {HALVES(E64, 0)},
    [VOP3_FUNNEL]    = {PLAIN(E64(UP_TO_GFX8), ALSO(UP_TO_GFX9)), HALVES(E64, CLAMP | OP_SEL),
                        VARIANT(OPSEL, E64(GFX9_UP | UP_TO_GFX10), ADDING(CLAMP | OP_SEL))},
    [VOP3_FMA_16]    = {PLAIN(E64(UP_TO_GFX8), ALSO(UP_TO_GFX9)), HALVES(E64, OP_SEL),
                        VARIANT(GFX9, E64(GFX9_UP | UP_TO_GFX10), ADDING(OP_SEL))},
    [VOP3_MAD_B16]   = {PLAIN(E64(UP_TO_GFX9)), HALVES(E64, OP_SEL),
                        VARIANT(GFX9, E64(GFX10_UP | UP_TO_GFX10), ALSO(WITH(GFX90A)),
                                ADDING(OP_SEL))},
    [VOP3_MAD_F16]   = {PLAIN(E64(ANY_GPU)), VARIANT(GFX9, E64(WITH(GFX90A)), ADDING(OP_SEL))},
    [VOP3P_MIX_16]   = {VARIANT(TRUE16, FIXED(WITH(TRUE16)), ADDING(CLAMP | OP_SEL | OP_SEL_HI))},
    [VOP3_BITOP_16]  = {PLAIN(E64(UP_TO_GFX9), ADDING(OP_SEL)), HALVES(E64, OP_SEL)},
    [VOP3_NO_DPP]    = {PLAIN(E64(ANY_GPU))},
    [VOP3_MAD_B64]   = {PLAIN(E64(ANY_GPU | NOT_GFX(11)), ALSO(ANY_GPU)),
                        VARIANT(GFX11, E64(GFX11_UP | UP_TO_GFX11), ALSO(ANY_GPU))},
};
// clang-format on

static Format format_of(Op op)
{
    return operations[op].encodings & FORMAT_MASK;
}

static const Spelling *spellings_of(Op op)
{
    return formats[format_of(op)];
}

/* ---- Availability ---- */

static bool meets(const Target *target, Needs needs)
{
    if (!needs || needs & NOT_GFX(target->generation))
        return false;
    unsigned feature = needs >> NEEDS_FEATURE_SHIFT;
    return !feature || target_has(target, feature - 1) == !(needs & NEEDS_ABSENCE);
}

bool form_is_wide_dpp(Form form)
{
    const Signature *signature = &operations[form.op].signature;
    return form_is_dpp(form) &&
           (lane_bits(signature->dst[0]) == 64 || lane_bits(signature->src[0]) == 64);
}

/* The few forms with a layout of their own are left out of the table. */
static bool takes_dpp(Form form)
{
    const Operation *row = &operations[form.op];
    bool is_short = form.encoding == ENCODING_DPP;
    if (op_is_among(form.op, OPS(V_MAC_LEGACY_F32, V_FMAC_LEGACY_F32, V_TRIG_PREOP_F64, V_MUL_U64)))
        return false;
    if (!is_short && row->traits & TRAIT_TIED &&
        (form.variant == VARIANT_TRUE16 || form_is_wide_dpp(form)))
        return false;
    if (form_is_wide_dpp(form) && row->signature.dst[row->signature.dst_count - 1] == TYPE_MASK)
        return false;
    return format_of(form.op) != VOP3_NO_DPP && format_of(form.op) != VOP_DOT &&
           !(row->writes & STATE_EXEC);
}

/* The GPUs that have this encoding of this variant, or 0 if it is not an opcode. */
static Needs needs_of(Form form)
{
    const Needs *needs = spellings_of(form.op)[form.variant].needs;
    if (!form_is_dpp(form))
        return needs[form.encoding];
    bool is_short = form.encoding == ENCODING_DPP;
    if (format_of(form.op) == BARE_DPP)
        return is_short && form.variant == VARIANT_PLAIN ? GFX8_UP : 0;
    Needs base = needs[is_short ? ENCODING_E32 : ENCODING_E64];
    bool is_compare = operations[form.op].signature.dst[0] == TYPE_MASK;
    Needs both = base | (is_short && !is_compare ? GFX8_UP : GFX11_UP);
    if (operations[form.op].rate == RATE_TRANS_F64)
        both |= UP_TO_GFX9;
    bool is_on_some_gpu = ((both | (operations[form.op].needs & NO_GPU)) & NO_GPU) != NO_GPU;
    return base && is_on_some_gpu && takes_dpp(form) ? both : 0;
}

bool form_has_encoding(const Target *target, Form form)
{
    const Spelling *spelling = &spellings_of(form.op)[form.variant];
    if (form.encoding == ENCODING_SDWA && !target_has(target, FEATURE_SDWA))
        return false;
    if (form_is_wide_dpp(form) && format_of(form.op) != BARE_DPP &&
        !target_has(target, FEATURE_DPP_64))
        return false;
    return meets(target, needs_of(form)) ||
           (form.encoding == ENCODING_E64 && meets(target, spelling->also));
}

bool form_exists(const Target *target, Form form)
{
    return meets(target, operations[form.op].needs) && form_has_encoding(target, form);
}

Form form_for(const Target *target, Op op, Encoding encoding)
{
    Form form = {(uint16_t)op, (uint8_t)encoding, VARIANT_PLAIN};
    for (; form.variant < VARIANT_COUNT; form.variant++)
        if (meets(target, needs_of(form)))
            return form;
    return (Form){(uint16_t)op, (uint8_t)encoding, VARIANT_PLAIN};
}

/* ---- Layout ---- */

/* The operands of this type, as a set. */
static unsigned of_type(const uint8_t *types, unsigned count, Type type)
{
    unsigned set = 0;
    for (unsigned i = 0; i < count; i++)
        set |= (unsigned)(types[i] == type) << i;
    return set;
}

/* What the form has, in the words of formats.h. */
static unsigned settings_of(Form form)
{
    const Operation *row = &operations[form.op];
    unsigned settings = row->encodings | spellings_of(form.op)[form.variant].fields;
    unsigned float_result = type_is_float(row->signature.dst[0]) ? CLAMP | OMOD : 0;
    switch (form.encoding) {
    case ENCODING_E32:
        return 0;
    case ENCODING_SDWA:
        return MODS | float_result | (form.variant == VARIANT_NOSDST ? 0 : CLAMP);
    case ENCODING_DPP:
        return type_is_float(row->signature.src[0]) || settings & MODS ||
                       form.variant == VARIANT_TRUE16
                   ? MODS
                   : 0;
    case ENCODING_E64:
    case ENCODING_E64_DPP:
        settings |= float_result | (type_is_float(row->signature.src[0]) ? MODS | CLAMP : 0);
        return settings & (CLASS_TEST | NO_OUTPUT_MODS) ? settings & ~(unsigned)(CLAMP | OMOD)
                                                        : settings;
    default:
        return settings;
    }
}

Layout form_layout(Form form)
{
    const Operation *row = &operations[form.op];
    const Signature *signature = &row->signature;
    unsigned mask_results = of_type(signature->dst, MAX_RESULTS, TYPE_MASK);
    unsigned mask_sources = of_type(signature->src, MAX_SOURCES, TYPE_MASK);
    unsigned settings = settings_of(form);
    unsigned fields = (settings & CLAMP ? FIELD_CLAMP : 0) | (settings & OMOD ? FIELD_OMOD : 0) |
                      (settings & OP_SEL ? FIELD_OP_SEL : 0) |
                      (settings & OP_SEL_HI ? FIELD_OP_SEL_HI : 0) |
                      (settings & NEG ? FIELD_NEG : 0) | (settings & OLD ? FIELD_OLD : 0) |
                      (settings & IMMEDIATE ? FIELD_IMMEDIATE : 0);
    unsigned modified = settings & (MODS | OP_SEL) ? (1U << signature->src_count) - 1 : 0;
    if (row->encodings & CLASS_TEST && form.variant == VARIANT_PLAIN &&
        form.encoding != ENCODING_SDWA)
        modified &= 1;

    /* Only e64 has room to name a mask, except that SDWA can name a compare's result. */
    bool is_compare = signature->dst[0] == TYPE_MASK;
    bool names_masks = form.encoding == ENCODING_E64 || form.encoding == ENCODING_E64_DPP;
    /* In the lanes that DPP does not write, a MAC keeps its accumulator and a compare gives 0. */
    if (form_is_dpp(form) && !is_compare &&
        !(form.encoding == ENCODING_DPP && row->traits & TRAIT_TIED))
        fields |= FIELD_OLD;
    if (form.encoding == ENCODING_DPP || settings & PLAIN_THIRD)
        modified &= 3;
    if (form.encoding == ENCODING_SDWA) {
        fields |= FIELD_SRC_SEL | (is_compare ? 0 : FIELD_DST_SEL);
        modified &= 3;
        names_masks = is_compare;
    }
    bool to_exec = form.variant == VARIANT_NOSDST;
    return (Layout){
        .fields = (uint16_t)fields,
        .modified_sources = (uint8_t)(modified & ~mask_sources),
        .implicit_results = (uint8_t)(of_type(signature->dst, MAX_RESULTS, TYPE_SCC) |
                                      (names_masks && !to_exec ? 0 : mask_results)),
        .implicit_sources = (uint8_t)(of_type(signature->src, MAX_SOURCES, TYPE_SCC) |
                                      (names_masks ? 0 : mask_sources)),
        .reads = row->reads,
        .writes = to_exec ? 0 : form_writes(form),
        .early_clobber = form.variant == VARIANT_GFX11,
    };
}

bool form_is_vop3(Form form)
{
    Format format = format_of(form.op);
    return form.encoding == ENCODING_E64 || form.encoding == ENCODING_E64_DPP ||
           format == VOP3P_MIX_16 || format == VOP3P || format == VOP3P_MIX ||
           format == VOP3P_BYTES || form.op == V_READLANE_B32 || form.op == V_WRITELANE_B32;
}

Type form_mixed_type(Form form)
{
    if (format_of(form.op) != VOP3P_MIX && format_of(form.op) != VOP3P_MIX_16)
        return TYPE_NONE;
    return operations[form.op].encodings & MIX_BF16 ? TYPE_BF16 : TYPE_F16;
}

PhysReg form_implicit_register(const Target *target, Form form, Type type)
{
    if (type == TYPE_SCC)
        return PHYS_SCC;
    return phys_mask(target, form.variant == VARIANT_NOSDST ? WORD_EXEC : WORD_VCC);
}

States form_writes(Form form)
{
    const Operation *row = &operations[form.op];
    bool clobbers_vcc = form.encoding == ENCODING_SDWA && row->encodings & CLASS_TEST &&
                        form.variant != VARIANT_NOSDST;
    return clobbers_vcc ? row->writes | STATE_VCC : row->writes;
}

/* gfx8 zeroes the other half, and gfx10 keeps it. gfx9 keeps it for the operations that have
 * op_sel, and for MAC, MADAK and MADMK. MIR does not say what the register held before, so a kept
 * half is undefined. */
HighHalf form_high_half(const Target *target, Form form)
{
    const Operation *row = &operations[form.op];
    if (row->traits & TRAIT_SALU || row->signature.dst_slot == SLOT_SGPR_NOT_EXEC ||
        target->generation < GFX9)
        return HIGH_HALF_ZEROED;
    bool is_short_mad = row->traits & TRAIT_TIED || form.encoding == ENCODING_FIXED;
    bool keeps =
        target->generation > GFX9 || is_short_mad || form_layout(form).fields & FIELD_OP_SEL;
    return keeps ? HIGH_HALF_UNDEFINED : HIGH_HALF_ZEROED;
}

/* ---- Names ---- */

static const char encoding_suffixes[ENCODING_COUNT][9] = {"",      "_e32", "_e64",
                                                          "_sdwa", "_dpp", "_e64_dpp"};

static const char variant_suffixes[VARIANT_COUNT][8] = {
    [VARIANT_TRUE16] = "_t16",    [VARIANT_FAKE16] = "_fake16", [VARIANT_OPSEL] = "_opsel",
    [VARIANT_GFX9] = "_gfx9",     [VARIANT_GFX11] = "_gfx11",   [VARIANT_GFX12] = "_pseudo",
    [VARIANT_NOSDST] = "_nosdst",
};

/* The halves of an operation that was renamed keep that name: V_FMA_F16_gfx9_t16_e64. */
static const char *inherited_suffix(Form form)
{
    if (form.variant != VARIANT_TRUE16 && form.variant != VARIANT_FAKE16)
        return "";
    if (format_of(form.op) == VOP3_BITOP_16)
        return "_gfx1250";
    return spellings_of(form.op)[VARIANT_GFX9].needs[ENCODING_E64] ? variant_suffixes[VARIANT_GFX9]
                                                                   : "";
}

static const char *encoding_suffix(Form form)
{
    if (format_of(form.op) == BARE_DPP)
        return "";
    bool is_compare = operations[form.op].signature.dst[0] == TYPE_MASK;
    return form.encoding == ENCODING_DPP && is_compare ? "_e32_dpp"
                                                       : encoding_suffixes[form.encoding];
}

/* A byte that tells most names apart. It is a macro so that the compiler fills in the table. */
#define DIGEST(name, length)                                                         \
    (uint8_t)((int)(length) + 7 * (name)[(length) / 3] + 19 * (name)[(length) / 2] + \
              41 * (name)[2 * (length) / 3])

Op op_find(Text name)
{
    static const uint8_t digests[OP_COUNT] = {
        0,
#define OP(op, ...) DIGEST(#op, sizeof #op - 1),
#include "isa/ops.def"
#undef OP
    };
    const uint8_t *end = digests + OP_COUNT, *at = name.length ? digests : end;
    for (; at != end && (at = memchr(at, DIGEST(name.start, name.length), (size_t)(end - at)));
         at++)
        if (text_equal(op_name((Op)(at - digests)), name))
            return (Op)(at - digests);
    return UNMODELLED;
}

static bool take_suffix(Text *suffixes, const char *suffix)
{
    return text_strip_suffix(suffixes, text_of(suffix));
}

static bool has_suffixes(Form form, Text suffixes)
{
    return take_suffix(&suffixes, encoding_suffix(form)) &&
           take_suffix(&suffixes, variant_suffixes[form.variant]) &&
           text_is(suffixes, inherited_suffix(form));
}

bool form_parse(Text name, Form *form)
{
    /* A suffix starts with a small letter, but so do a few parts of the operations' own names. */
    Op op = op_find(name);
    Text suffixes = {text_end(name), 0};
    for (const char *at = name.start; !op && at + 1 < text_end(name); at++) {
        if (*at == '_' && at[1] >= 'a') {
            op = op_find(text_between(name.start, at));
            suffixes = text_between(at, text_end(name));
        }
    }
    for (uint8_t variant = 0; op && variant < VARIANT_COUNT; variant++) {
        for (uint8_t encoding = 0; encoding < ENCODING_COUNT; encoding++) {
            *form = (Form){(uint16_t)op, encoding, variant};
            if (needs_of(*form) && has_suffixes(*form, suffixes))
                return true;
        }
    }
    *form = (Form){0};
    return false;
}

void form_print(Buffer *out, Form form)
{
    buffer_add(out, op_name(form.op));
    buffer_add_string(out, inherited_suffix(form));
    buffer_add_string(out, variant_suffixes[form.variant]);
    buffer_add_string(out, encoding_suffix(form));
}
