#include "rules/pattern.h"

Type statement_source_type(const Pattern *pattern, const Statement *statement, unsigned index)
{
    return statement->op == COPY ? pattern->variables[statement->results[0]].type
                                 : operations[statement->op].signature.src[index];
}

uint64_t fact_of_machine(Fact fact, const Target *target, FpMode mode)
{
    switch (fact.kind) {
    case FACT_FEATURE:
        return target_has(target, fact.subject);
    case FACT_GENERATION:
        return target->generation;
    case FACT_WAVE_SIZE:
        return target_wave_size(target);
    case FACT_IEEE:
        return mode.ieee;
    case FACT_DX10_CLAMP:
        return mode.dx10_clamp;
    case FACT_F32_DENORMALS:
        return mode.f32_input_denormals && mode.f32_output_denormals;
    default:
        return mode.f64_f16_input_denormals && mode.f64_f16_output_denormals;
    }
}
