#include "compile/cycles.h"

#include "isa/rates.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The first row whose pattern fits the mnemonic gives its cycles, or its Rate. */
static const struct {
    const char *pattern;
    uint8_t rate;
} rows[] = {
    {"s_@(wait|delay_alu|clause|code_end|inst_prefetch|set_inst_prefetch)*", 0},
    {"v_@(rcp|rsq|sqrt)_f64*", RATE_TRANS_F64},
    {"v_@(rcp|rsq|sqrt|exp|log|sin|cos|tanh)_*", RATE_TRANS},
    {"v_?(s)@(mfma|mfmac|wmma|wmmac)_*", RATE_MATRIX},
    {"v_cvt_*f64*", RATE_CONVERT_F64},
    {"v_div_@(scale|fmas)_f32*", RATE_DIVIDE_STEP},
    {"v_div_@(scale|fmas)_f64*", RATE_DIVIDE_STEP_F64},
    {"v_*_f64*", RATE_F64},
    {"v_@(lshl|lshr|ashr|cmp)*_[biu]64*", RATE_WIDE},
    {"v_@(add_nc|sub_nc|min|max)_[iu]64*", RATE_WIDE},
    {"v_@(mul_u64*|mad_u32)", RATE_MULTIPLY},
    {"v_mul_@(lo|hi)_[iu]32?(_e64)", RATE_MULTIPLY},
    {"v_mad_?(co_|nc_)[iu]64_*", RATE_MULTIPLY},
    {"v_cvt_@(f16_f32|f32_f16|f32_[iu]32|[iu]32_f32|rpi_|flr_|off_)*", RATE_CONVERT},
    {"*", 1},
};

int64_t issue_cycles(Rates *rates, Text instruction)
{
    Text mnemonic = text_split(&instruction, ' ');
    if (text_is(mnemonic, "s_nop"))
        return (uint16_t)strtoul(instruction.start, NULL, 0) + 1;
    const uint8_t *rate = table_get(&rates->known, mnemonic);
    if (!rate) {
        const char *name = text_copy(rates->arena, mnemonic).start;
        size_t row = 0;
        while (fnmatch(rows[row].pattern, name, FNM_EXTMATCH) != 0)
            row++;
        rate = &rows[row].rate;
        table_put(rates->arena, &rates->known, mnemonic, (void *)rate);
    }
    return rate_cycles(&rates->target, *rate);
}
