/* Any text may be a rule file. One that loads must leave valid code, even if its rules are wrong.
 */
#include "run.h"

#include <string.h>

static const char function[] =
    "name: f\n"
    "body: |\n"
    "  bb.0:\n"
    "    %0:vgpr_32 = COPY $vgpr0\n"
    "    %1:sreg_32 = COPY $sgpr0\n"
    "    %2:vgpr_32 = V_MAX_U32_e64 %0, %1, implicit $exec\n"
    "    %3:vgpr_32 = V_MIN_U32_e64 %0, %1, implicit $exec\n"
    "    %4:vgpr_32, %5:sreg_64_xexec = V_SUB_CO_U32_e64 %2, %3, 0, implicit $exec\n"
    "    %6:vgpr_32 = V_LSHRREV_B32_e64 3, %4, implicit $exec\n"
    "    %7:vgpr_32 = V_AND_B32_e64 15, %6, implicit $exec\n"
    "    %8:sreg_64_xexec = V_CMP_LT_U32_e64 %7, %0, implicit $exec\n"
    "    %9:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %8, implicit $exec\n"
    "    %10:vgpr_32 = V_ADD_U32_e64 %9, %9, 0, implicit $exec\n"
    "    %11:vgpr_32 = V_MUL_F32_e64 3, %10, 0, 1073741824, 0, 0, implicit $mode, implicit $exec\n"
    "    %12:sreg_32 = S_ADD_I32 %1, 1, implicit-def dead $scc\n"
    "    S_CMP_EQ_U32 %1, 0, implicit-def $scc\n"
    "    %13:sreg_32 = S_CSELECT_B32 %12, %1, implicit $scc\n"
    "    S_ENDPGM 0, implicit %11, implicit %13\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const GcnOptRuleFile file = {"fuzzed.rules", (const char *)data, size};
    const GcnOptOptions options = {.mcpu = "gfx900",
                                   .passes = "combine",
                                   .verify_machineinstrs = true,
                                   .explain =
                                       size % 2 ? GCNOPT_EXPLAIN_AS_TEXT : GCNOPT_EXPLAIN_NOTHING,
                                   .stats = true,
                                   .rule_files = &file,
                                   .rule_file_count = 1};
    Run run = run_on(options, function, strlen(function));
    bool is_rejected = !run.succeeded && strstr(run.log, "fuzzed.rules:") == run.log;
    run_require(&run, run.succeeded || is_rejected || strstr(run.log, "does not settle"),
                "a rule file that loads gives invalid code");
    run_free(&run);
    return 0;
}
