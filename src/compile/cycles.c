#include "compile/cycles.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef enum Family { GCN, CDNA2, RDNA1, RDNA3, FAMILY_COUNT } Family;

static Family family_of(const Target *target)
{
    return target->generation >= GFX11          ? RDNA3
           : target->generation == GFX10        ? RDNA1
           : target_has(target, FEATURE_GFX90A) ? CDNA2
                                                : GCN;
}

/* The first row whose pattern fits the mnemonic gives its cycles. They are
 * those of LLVM's scheduling models, but for the matrix operations, which no rewrite changes. */
static const struct {
    const char *pattern;
    uint8_t cycles[FAMILY_COUNT];
} rows[] = {
    {"s_@(wait|delay_alu|clause|code_end|inst_prefetch|set_inst_prefetch)*", {0, 0, 0, 0}},
    {"v_@(rcp|rsq|sqrt)_f64*", {16, 4, 20, 36}},
    {"v_@(rcp|rsq|sqrt|exp|log|sin|cos)_*", {4, 4, 6, 6}},
    {"v_?(s)@(mfma|mfmac|wmma|wmmac)_*", {8, 8, 8, 8}},
    {"v_cvt_*f64*", {4, 1, 18, 34}},
    {"v_div_@(scale|fmas)_f32*", {16, 1, 1, 1}},
    {"v_div_@(scale|fmas)_f64*", {16, 1, 18, 34}},
    {"v_*_f64*", {8, 1, 18, 34}},
    {"v_@(lshl|lshr|ashr|cmp)*_[biu]64*", {2, 1, 2, 2}},
    {"v_mul_@(lo|hi)_[iu]32?(_e64)", {4, 1, 4, 4}},
    {"v_mad_?(co_)[iu]64_*", {4, 1, 4, 4}},
    {"v_cvt_@(f16_f32|f32_f16|f32_[iu]32|[iu]32_f32|rpi_|flr_|off_)*", {4, 4, 1, 1}},
    {"*", {1, 1, 1, 1}},
};

int64_t issue_cycles(Rates *rates, Text instruction)
{
    Text mnemonic = text_split(&instruction, ' ');
    if (text_is(mnemonic, "s_nop"))
        return (uint16_t)strtoul(instruction.start, NULL, 0) + 1;
    const uint8_t *cycles = table_get(&rates->known, mnemonic);
    if (!cycles) {
        const char *name = text_copy(rates->arena, mnemonic).start;
        size_t row = 0;
        while (fnmatch(rows[row].pattern, name, FNM_EXTMATCH) != 0)
            row++;
        cycles = &rows[row].cycles[family_of(&rates->target)];
        table_put(rates->arena, &rates->known, mnemonic, (void *)cycles);
    }
    return *cycles;
}
