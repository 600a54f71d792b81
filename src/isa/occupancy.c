#include "isa/occupancy.h"

#include <sys/param.h>

typedef struct VgprFile {
    unsigned registers, granule, wave_slots;
} VgprFile;

static VgprFile vgpr_file_of(const Target *target)
{
    if (target->generation < GFX10)
        return target_has(target, FEATURE_GFX90A) ? (VgprFile){512, 8, 8} : (VgprFile){256, 4, 10};
    VgprFile file = target_has(target, FEATURE_LARGE_VGPR_FILE) ? (VgprFile){1536, 24, 16}
                    : target_has(target, FEATURE_GFX10_3)       ? (VgprFile){1024, 16, 16}
                                                                : (VgprFile){1024, 8, 20};
    unsigned halves = target_wave_size(target) / 32;
    return (VgprFile){file.registers / halves, file.granule / halves, file.wave_slots};
}

unsigned vgprs_at_same_occupancy(const Target *target, unsigned vgprs, unsigned most_waves)
{
    enum { ADDRESSABLE = 256 };
    VgprFile file = vgpr_file_of(target);
    unsigned waves = file.registers / roundup(MAX(vgprs, 1), file.granule);
    waves = MIN(waves, most_waves ? MIN(most_waves, file.wave_slots) : file.wave_slots);
    return MIN(file.registers / MAX(waves, 1) / file.granule * file.granule, ADDRESSABLE);
}
