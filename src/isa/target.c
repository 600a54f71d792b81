/* The GPUs, and the -mattr features that change what they can encode. */
#include "isa/target.h"

#include "base/vector.h"

#define HAS(feature) (UINT64_C(1) << FEATURE_##feature)

#define GFX6_BASE HAS(MAD_F32)
#define GFX8_BASE (GFX6_BASE | HAS(SDWA) | HAS(INV_2PI))
#define GFX900 (GFX8_BASE | HAS(MAD_MIX))
#define GFX904 (GFX8_BASE | HAS(FMA_MIX))
#define FIRST_DOTS (HAS(DOT1) | HAS(DOT2) | HAS(DOT7) | HAS(DOT10))
#define GFX906 (GFX904 | HAS(FMAC_F32) | FIRST_DOTS)
#define GFX908 (GFX906 | HAS(AGPRS) | HAS(DOT3) | HAS(DOT4) | HAS(DOT5) | HAS(DOT6))
#define GFX90A (GFX908 | HAS(GFX90A) | HAS(ALIGNED_TUPLES) | HAS(PACKED_F32) | HAS(DPP_64))
#define GFX942 ((GFX90A & ~HAS(MAD_F32)) | HAS(GFX940) | HAS(FMAAK_F32) | HAS(MOV_B64))
#define GFX950                                                                                   \
    (GFX942 | HAS(GFX950) | HAS(DOT12) | HAS(DOT13) | HAS(MINIMUM3_F32) | HAS(MINIMUM3_PK_F16) | \
     HAS(BITOP3))
#define RDNA_BASE                                                                         \
    (HAS(WAVE32) | HAS(INV_2PI) | HAS(VOP3_LITERAL) | HAS(NULL_REGISTER) | HAS(FMA_MIX) | \
     HAS(FMAC_F32) | HAS(FMAAK_F32))
#define GFX10_DOTS (FIRST_DOTS | HAS(DOT5) | HAS(DOT6))
#define GFX1010 (RDNA_BASE | HAS(SDWA) | HAS(MAD_F32))
#define GFX1011 (GFX1010 | GFX10_DOTS)
#define GFX1030 (RDNA_BASE | HAS(SDWA) | HAS(GFX10_3) | GFX10_DOTS)
#define RDNA3_BASE (RDNA_BASE | HAS(GFX10_3) | HAS(DOT7) | HAS(DOT8) | HAS(DOT10) | HAS(DOT12))
#define GFX1100 (RDNA3_BASE | HAS(TRUE16) | HAS(DOT5))
#define GFX1150 (GFX1100 | HAS(SCALAR_FLOAT))
#define GFX1200 (RDNA3_BASE | HAS(SCALAR_FLOAT) | HAS(MINIMUM3_F32))
#define GFX1250                                                                    \
    ((GFX1200 & ~(HAS(DOT10) | HAS(DOT12))) | HAS(GFX1250) | HAS(ALIGNED_TUPLES) | \
     HAS(64_BIT_LITERALS) | HAS(MINIMUM3_PK_F16) | HAS(PACKED_F32) | HAS(MOV_B64) | HAS(BITOP3))

typedef struct Gpu {
    char name[16];
    Generation generation;
    Features features;
} Gpu;

static const Gpu gpus[] = {
    {"gfx600", GFX6, GFX6_BASE},
    {"gfx601", GFX6, GFX6_BASE},
    {"gfx602", GFX6, GFX6_BASE},
    {"generic", GFX6, GFX6_BASE},
    {"hainan", GFX6, GFX6_BASE},
    {"oland", GFX6, GFX6_BASE},
    {"pitcairn", GFX6, GFX6_BASE},
    {"tahiti", GFX6, GFX6_BASE},
    {"verde", GFX6, GFX6_BASE},

    {"gfx700", GFX7, GFX6_BASE},
    {"gfx701", GFX7, GFX6_BASE},
    {"gfx702", GFX7, GFX6_BASE},
    {"gfx703", GFX7, GFX6_BASE},
    {"gfx704", GFX7, GFX6_BASE},
    {"gfx705", GFX7, GFX6_BASE},
    {"bonaire", GFX7, GFX6_BASE},
    {"generic-hsa", GFX7, GFX6_BASE},
    {"hawaii", GFX7, GFX6_BASE},
    {"kabini", GFX7, GFX6_BASE},
    {"kaveri", GFX7, GFX6_BASE},
    {"mullins", GFX7, GFX6_BASE},

    {"gfx801", GFX8, GFX8_BASE},
    {"gfx802", GFX8, GFX8_BASE},
    {"gfx803", GFX8, GFX8_BASE},
    {"gfx805", GFX8, GFX8_BASE},
    {"gfx810", GFX8, GFX8_BASE},
    {"carrizo", GFX8, GFX8_BASE},
    {"fiji", GFX8, GFX8_BASE},
    {"iceland", GFX8, GFX8_BASE},
    {"polaris10", GFX8, GFX8_BASE},
    {"polaris11", GFX8, GFX8_BASE},
    {"stoney", GFX8, GFX8_BASE},
    {"tonga", GFX8, GFX8_BASE},
    {"tongapro", GFX8, GFX8_BASE},

    {"gfx900", GFX9, GFX900},
    {"gfx902", GFX9, GFX900},
    {"gfx904", GFX9, GFX904},
    {"gfx906", GFX9, GFX906},
    {"gfx908", GFX9, GFX908},
    {"gfx909", GFX9, GFX900},
    {"gfx90a", GFX9, GFX90A},
    {"gfx90c", GFX9, GFX900},
    {"gfx940", GFX9, GFX942}, /* old names of gfx942 */
    {"gfx941", GFX9, GFX942},
    {"gfx942", GFX9, GFX942},
    {"gfx950", GFX9, GFX950},
    {"gfx9-4-generic", GFX9, GFX942},
    {"gfx9-generic", GFX9, GFX8_BASE},

    {"gfx1010", GFX10, GFX1010},
    {"gfx1011", GFX10, GFX1011},
    {"gfx1012", GFX10, GFX1011},
    {"gfx1013", GFX10, GFX1010},
    {"gfx1030", GFX10, GFX1030},
    {"gfx1031", GFX10, GFX1030},
    {"gfx1032", GFX10, GFX1030},
    {"gfx1033", GFX10, GFX1030},
    {"gfx1034", GFX10, GFX1030},
    {"gfx1035", GFX10, GFX1030},
    {"gfx1036", GFX10, GFX1030},
    {"gfx10-1-generic", GFX10, GFX1010},
    {"gfx10-3-generic", GFX10, GFX1030},

    {"gfx1100", GFX11, GFX1100 | HAS(LARGE_VGPR_FILE)},
    {"gfx1101", GFX11, GFX1100 | HAS(LARGE_VGPR_FILE)},
    {"gfx1102", GFX11, GFX1100},
    {"gfx1103", GFX11, GFX1100},
    {"gfx1150", GFX11, GFX1150},
    {"gfx1151", GFX11, GFX1150 | HAS(LARGE_VGPR_FILE)},
    {"gfx1152", GFX11, GFX1150},
    {"gfx1153", GFX11, GFX1150},
    {"gfx11-generic", GFX11, GFX1100},

    {"gfx1200", GFX12, GFX1200 | HAS(LARGE_VGPR_FILE)},
    {"gfx1201", GFX12, GFX1200 | HAS(LARGE_VGPR_FILE)},
    {"gfx1250", GFX12, GFX1250},
    {"gfx1251", GFX12, GFX1250 | HAS(DPP_64)},
    {"gfx12-generic", GFX12, GFX1200},
};

typedef struct FeatureName {
    char name[28];
    Feature feature;
} FeatureName;

static const FeatureName feature_names[] = {
    {"sdwa", FEATURE_SDWA},
    {"vop3-literal", FEATURE_VOP3_LITERAL},
    {"inv-2pi-inline-imm", FEATURE_INV_2PI},
    {"real-true16", FEATURE_TRUE16},
    {"mai-insts", FEATURE_AGPRS},
    {"vgpr-align2", FEATURE_ALIGNED_TUPLES},
    {"64-bit-literals", FEATURE_64_BIT_LITERALS},
    {"mad-mac-f32-insts", FEATURE_MAD_F32},
    {"dl-insts", FEATURE_FMAC_F32},
    {"mad-mix-insts", FEATURE_MAD_MIX},
    {"fma-mix-insts", FEATURE_FMA_MIX},
    {"salu-float", FEATURE_SCALAR_FLOAT},
    {"dot1-insts", FEATURE_DOT1},
    {"dot2-insts", FEATURE_DOT2},
    {"dot3-insts", FEATURE_DOT3},
    {"dot4-insts", FEATURE_DOT4},
    {"dot5-insts", FEATURE_DOT5},
    {"dot6-insts", FEATURE_DOT6},
    {"dot7-insts", FEATURE_DOT7},
    {"dot8-insts", FEATURE_DOT8},
    {"dot10-insts", FEATURE_DOT10},
    {"dot12-insts", FEATURE_DOT12},
    {"dot13-insts", FEATURE_DOT13},
};

Target target_generic(void)
{
    return (Target){NULL, GFX6, GFX6_BASE};
}

bool target_find(Text name, Target *target)
{
    for (const Gpu *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++) {
        if (text_is(name, gpu->name)) {
            *target = (Target){gpu->name, gpu->generation, gpu->features};
            return true;
        }
    }
    return false;
}

const char *target_name_at(unsigned index)
{
    return index < COUNT_OF(gpus) ? gpus[index].name : NULL;
}

static void set_feature(Target *target, Feature feature, bool on)
{
    Features bit = UINT64_C(1) << feature;
    target->features = on ? target->features | bit : target->features & ~bit;
}

void target_apply_features(Target *target, Text list)
{
    /* As in llc, a wave size is chosen only by turning it on, and 64 wins if both are. */
    bool wave32 = false, wave64 = false;
    while (list.length) {
        Text item = text_split(&list, ',');
        bool on = !text_starts_with(item, TEXT("-"));
        if (!on || text_starts_with(item, TEXT("+")))
            item = text_between(item.start + 1, text_end(item));

        if (text_is(item, "wavefrontsize32"))
            wave32 = on;
        if (text_is(item, "wavefrontsize64"))
            wave64 = on;
        for (size_t i = 0; i < COUNT_OF(feature_names); i++)
            if (text_is(item, feature_names[i].name))
                set_feature(target, feature_names[i].feature, on);
    }
    if (wave32 || wave64)
        set_feature(target, FEATURE_WAVE32, !wave64);
}

void target_print_features(Buffer *out, const Target *target)
{
    Target gpu = target_generic();
    if (target->name)
        target_find(text_of(target->name), &gpu);
    size_t start = out->length;
    if (target_wave_size(target) != target_wave_size(&gpu))
        buffer_format(out, "+wavefrontsize%u", target_wave_size(target));
    for (size_t i = 0; i < COUNT_OF(feature_names); i++) {
        bool on = target_has(target, feature_names[i].feature);
        if (on != target_has(&gpu, feature_names[i].feature))
            buffer_format(out, "%s%c%s", out->length > start ? "," : "", on ? '+' : '-',
                          feature_names[i].name);
    }
}
