/* Optimises a function that is held in memory, lists who uses each result, and prints the MIR.
 *
 *     cc def_use.c $(pkg-config --cflags --libs gcnopt) -o def-use */
#include <gcnopt/gcnopt.h>

#include <stdio.h>

static const char mir[] = "name: add_high_half\n"
                          "body: |\n"
                          "  bb.0:\n"
                          "    %0:vgpr_32 = COPY $vgpr0\n"
                          "    %1:vgpr_32 = COPY $vgpr1\n"
                          "    %2:vgpr_32 = V_LSHRREV_B32_e64 16, %0, implicit $exec\n"
                          "    %3:vgpr_32 = V_ADD_U32_e64 %2, %1, 0, implicit $exec\n"
                          "    S_ENDPGM 0, implicit %3\n";

static bool write_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static void show_diagnostic(void *stream, const GcnOptDiagnostic *diagnostic)
{
    fprintf(stream, "line %u: %s\n", diagnostic->line, diagnostic->message);
}

static void list_users(GcnOpt *opt, const GcnOptInst *inst)
{
    const GcnOptReg *result;
    for (unsigned i = 0; (result = gcnopt_inst_def(inst, i)); i++) {
        printf("# %s, from %s, is used by", gcnopt_reg_name(opt, result),
               gcnopt_inst_opcode(opt, inst));
        for (const GcnOptUse *use = gcnopt_first_use(result); use; use = gcnopt_next_use(use))
            printf(" %s", gcnopt_inst_opcode(opt, gcnopt_use_inst(use)));
        printf("\n");
    }
}

int main(void)
{
    GcnOptOptions options = {
        .mcpu = "gfx900", .diagnose = show_diagnostic, .diagnose_context = stderr};
    GcnOptInput input = {.name = "example", .text = mir, .length = sizeof mir - 1};
    GcnOptOutput output = {.write = write_stream, .context = stdout};

    GcnOpt *opt = gcnopt_open(&options, input, output);
    while (gcnopt_next_function(opt)) {
        gcnopt_run_passes(opt);
        for (const GcnOptInst *inst = gcnopt_first_inst(opt); inst;
             inst = gcnopt_next_inst(opt, inst))
            list_users(opt, inst);
        gcnopt_print(opt);
    }
    return gcnopt_close(opt) == GCNOPT_OK ? 0 : 1;
}
