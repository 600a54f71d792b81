#include "mir/dialect.h"

#include "base/vector.h"
#include "isa/families.h"

#include <sys/param.h>

/* ---- The differences ---- */

#define AS(variant) .named_as = VARIANT_##variant, .laid_out_as = VARIANT_##variant
#define MISSING .is_missing = true
#define SPLIT_IN_21 "V_ALIGNBIT_B32 V_ALIGNBYTE_B32 V_MAD_I32_I16 V_MAD_U32_U16"

/* The first row that fits is the form's own. tests/table holds them against each llc. */
static const Respelling respellings[] = {
    /* Before an operation was split into true16 and fake16, it had one form, on whole registers. */
    {LLVM_19, VARIANT_FAKE16, "V_FMAC_F16", .named_as = VARIANT_TRUE16, .more = FIELD_OP_SEL},
    {LLVM_19, VARIANT_FAKE16,
     "V_CMP_* V_FMAAK_F16 V_FMAMK_F16 V_LDEXP_F16 V_FREXP_EXP_I16_F16 V_CVT_F16_* V_CVT_F32_F16 "
     "V_CVT_I16_F16 V_CVT_U16_F16 V_CVT_NORM_* V_AND_B16 V_OR_B16 V_XOR_B16 V_MUL_LO_U16 "
     "V_MIN_I16 V_MIN_U16 V_MAX_I16 V_MAX_U16 V_LSHLREV_B16 V_LSHRREV_B16 V_ASHRREV_I16",
     .named_as = VARIANT_TRUE16},
    {LLVM_19, VARIANT_FAKE16, "V_FMA_F16 V_DIV_FIXUP_F16 V_MAD_I16 V_MAD_U16", AS(GFX9)},
    {LLVM_19, VARIANT_FAKE16, "V_MINMAX_F16 V_MAXMIN_F16 V_MINIMUM_F16 V_MAXIMUM_F16", AS(PLAIN),
     .fewer = FIELD_OP_SEL},
    {LLVM_19, VARIANT_FAKE16,
     "V_ADD_NC_U16 V_SUB_NC_U16 V_ADD_I16 V_SUB_I16 V_MIN3_* V_MAX3_* V_MED3_* V_MINIMUM* "
     "V_MAXIMUM* V_PACK_B32_F16 V_CVT_PKNORM_* V_CNDMASK_B16",
     AS(PLAIN)},
    {BEFORE_21, VARIANT_FAKE16, SPLIT_IN_21, AS(PLAIN)},

    /* True16 came bit by bit. LLVM 19 has names for some of it, but cannot encode them all. */
    {LLVM_19, VARIANT_TRUE16, "*", MISSING},
    {LLVM_19, VARIANT_PLAIN, "V_SWAP_B16", MISSING},
    {BEFORE_21, VARIANT_TRUE16, SPLIT_IN_21, MISSING},
    {BEFORE_22, VARIANT_TRUE16, "V_FMA_MIX_F16", MISSING},

    /* Operands that came or went */
    {BEFORE_21, VARIANT_OPSEL, "*", AS(PLAIN)},
    {LLVM_19, VARIANT_PLAIN, "V_DOT4_I32_* V_DOT4_U32_* V_DOT8_I32_* V_DOT8_U32_*",
     .more = FIELD_OP_SEL | FIELD_OP_SEL_HI},
    {LLVM_19, VARIANT_NOSDST, "V_CMPX_CLASS_*", AS(NOSDST), .unmodified = 1 << 1},
    {BEFORE_22, VARIANT_PLAIN, "S_QUADMASK_*", .hides_scc = true},

    /* Pseudo-instructions */
    {BEFORE_21, VARIANT_PLAIN, "AV_MOV_B32_IMM_PSEUDO", MISSING},
    {BEFORE_22, VARIANT_PLAIN, "AV_MOV_B64_IMM_PSEUDO", MISSING},
};

/* Register classes that some dialects lack, each with one within it that they all have. */
static const struct {
    Dialects lacking;
    Text name, stand_in;
} new_classes[] = {{LLVM_19, STATIC_TEXT("sreg_64_xexec_xnull"), STATIC_TEXT("sgpr_64")}};

/* A text that shows who wrote the MIR, at least if it comes without another. */
typedef struct Sign {
    const char *text;
    Dialects dialects;
    const char *unless;
} Sign;

/* llc replaces a module's data layout with its own, so an old one may be left over in a test. */
static const Sign layout_signs[] = {
    {"-m:e-", LLVM_22},
    {"-p8:128:128:128:48-", LLVM_21 | LLVM_22},
    {"-p8:128:128-", ANY_LLVM},
};

static const Sign frame_signs[] = {
    {"\nhasEHCatchret:", LLVM_19, .unless = "\nisSSA:"},
    {"\nhasEHCatchret:", BEFORE_21},
    {"\nisSSA:", ANY_LLVM & ~LLVM_19},
    {"\nhasEHContTarget:", LLVM_21 | LLVM_22},
    {"\n  savePoint:       ''", BEFORE_22},
    {"\n  numWaveDispatchSGPRs:", LLVM_22},
};

/* ---- Questions ---- */

const Respelling *respelling_of(Form form, Dialects dialect, Dialects *alike)
{
    Dialects left = ANY_LLVM;
    for (const Respelling *row = respellings; row < respellings + COUNT_OF(respellings); row++) {
        if (form.variant != row->variant || !name_matches(op_name(form.op), row->operations))
            continue;
        if (row->dialects & dialect) {
            *alike = left & row->dialects;
            return row;
        }
        left &= (Dialects)~row->dialects;
    }
    *alike = left;
    return NULL;
}

Layout respelled_layout(Form form, const Respelling *respelling)
{
    if (!respelling || respelling->is_missing)
        return form_layout(form);
    form.variant = respelling->laid_out_as;
    Layout layout = form_layout(form);
    if (form_is_vop3(form)) {
        layout.fields = (layout.fields | respelling->more) & (uint16_t)~respelling->fewer;
        layout.modified_sources &= (uint8_t)~respelling->unmodified;
    }
    return layout;
}

const RegClass *class_in_dialects(const RegClass *class, Dialects dialects)
{
    for (size_t i = 0; i < COUNT_OF(new_classes); i++)
        if (new_classes[i].lacking & dialects && text_equal(class->name, new_classes[i].name))
            return class_find(new_classes[i].stand_in);
    return class;
}

/* A sign that contradicts those before it is ignored. */
static Dialects read_signs(Text text, const Sign *signs, size_t count)
{
    Dialects shown = 0;
    for (const Sign *sign = signs; sign < signs + count; sign++) {
        Dialects both = (shown ? shown : ANY_LLVM) & sign->dialects;
        if (both && both != shown && text_contains(text, text_of(sign->text)) &&
            !(sign->unless && text_contains(text, text_of(sign->unless))))
            shown = both;
    }
    return shown;
}

Dialects dialects_of_data_layout(Text layout)
{
    return read_signs(layout, layout_signs, COUNT_OF(layout_signs));
}

Dialects dialects_of_frame(Text document)
{
    return read_signs(document, frame_signs, COUNT_OF(frame_signs));
}

Dialects dialect_of_version(unsigned version)
{
    return version < OLDEST_LLVM ? 0 : (Dialects)(1U << (MIN(version, 22) - OLDEST_LLVM));
}
