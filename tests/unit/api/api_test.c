/* The library as a client sees it, through include/gcnopt alone. */
#include <gcnopt/gcnopt.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define FUNCTION(name, shift)                                            \
    "---\nname: " name "\nbody: |\n"                                     \
    "  bb.0:\n"                                                          \
    "    %0:vgpr_32 = COPY $vgpr0\n"                                     \
    "    %1:vgpr_32 = V_LSHRREV_B32_e64 " shift ", %0, implicit $exec\n" \
    "  bb.1:\n"                                                          \
    "  bb.7:\n"                                                          \
    "    %2:vgpr_32 = V_ADD_U32_e64 %1, %0, 0, implicit $exec\n"         \
    "    S_ENDPGM 0, implicit %2\n...\n"

static const GcnOptOptions sdwa = {.mcpu = "gfx900", .passes = "si-peephole-sdwa"};

static GcnOptInput input_of(const char *text)
{
    return (GcnOptInput){.name = "in.mir", .text = text, .length = strlen(text)};
}

typedef struct Page {
    char text[4096];
    size_t length;
} Page;

static bool write_page(void *context, const char *bytes, size_t size)
{
    Page *page = context;
    if (size >= sizeof page->text - page->length)
        return false;
    memcpy(page->text + page->length, bytes, size);
    page->length += size;
    page->text[page->length] = '\0';
    return true;
}

static void note_diagnostic(void *page, const GcnOptDiagnostic *diagnostic)
{
    char line[256];
    snprintf(line, sizeof line, "%d %s:%u:%u [%.*s] %s\n", diagnostic->severity,
             diagnostic->file ? diagnostic->file : "", diagnostic->line, diagnostic->column,
             (int)diagnostic->source_line_length, diagnostic->line ? diagnostic->source_line : "",
             diagnostic->message);
    write_page(page, line, strlen(line));
}

static GcnOptStatus optimise(const GcnOptOptions *options, GcnOptInput input, Page *page)
{
    GcnOpt *opt = gcnopt_open(options, input, (GcnOptOutput){.write = write_page, .context = page});
    while (gcnopt_next_function(opt)) {
        gcnopt_run_passes(opt);
        gcnopt_print(opt);
    }
    return gcnopt_close(opt);
}

static void optimises_text_in_memory(void **state)
{
    (void)state;
    Page page = {0};
    assert_int_equal(optimise(&sdwa, input_of(FUNCTION("f", "16")), &page), GCNOPT_OK);
    assert_non_null(strstr(page.text, "%2:vgpr_32 = V_ADD_U32_sdwa 0, %0, 0, %0, 0, 6, 0, 5, 6,"));
}

/* The text ends at each place in a function, and the slack holds what would go on from there. */
static void takes_no_meaning_from_the_slack(void **state)
{
    (void)state;
    enum { FUNCTIONS = 5 }; /* enough to be read in place */
    const char *text = FUNCTION("f", "16") FUNCTION("g", "16") FUNCTION("h", "16")
        FUNCTION("i", "16") FUNCTION("j", "16") FUNCTION("k", "16") FUNCTION("l", "16");
    size_t whole = strlen(text), one = strlen(FUNCTION("f", "16"));
    for (size_t length = FUNCTIONS * one; length <= (FUNCTIONS + 1) * one; length++) {
        Page tight = {0}, slack = {0};
        GcnOptInput input = {.text = text, .length = length};
        GcnOptStatus status = optimise(&sdwa, input, &tight);
        input.slack = whole - length;
        assert_int_equal(optimise(&sdwa, input, &slack), status);
        assert_string_equal(slack.text, tight.text);
    }
}

static void walks_instructions_defs_and_uses(void **state)
{
    (void)state;
    GcnOpt *opt = gcnopt_open(&sdwa, input_of(FUNCTION("f", "16")), (GcnOptOutput){0});
    assert_null(gcnopt_first_inst(opt));
    assert_true(gcnopt_next_function(opt));
    assert_string_equal(gcnopt_function_name(opt), "f");

    const GcnOptInst *copy = gcnopt_first_inst(opt), *shift = gcnopt_next_inst(opt, copy);
    const GcnOptInst *add = gcnopt_next_inst(opt, shift), *end = gcnopt_next_inst(opt, add);
    assert_null(gcnopt_next_inst(opt, end));
    assert_string_equal(gcnopt_inst_text(opt, copy), "%0:vgpr_32 = COPY $vgpr0");
    assert_string_equal(gcnopt_inst_opcode(opt, add), "V_ADD_U32_e64");
    assert_string_equal(gcnopt_inst_opcode(opt, end), "S_ENDPGM");
    assert_int_equal(gcnopt_inst_block(add), 7);
    assert_int_equal(gcnopt_inst_line(add), 9);

    const GcnOptReg *input = gcnopt_inst_def(copy, 0);
    assert_string_equal(gcnopt_reg_name(opt, input), "%0");
    assert_null(gcnopt_inst_def(copy, 1));
    assert_ptr_equal(gcnopt_reg_def(gcnopt_inst_use(add, 0)), shift);
    assert_ptr_equal(gcnopt_inst_use(add, 1), input);
    assert_null(gcnopt_inst_use(add, 2));
    assert_ptr_equal(gcnopt_reg_def(gcnopt_inst_use(end, 0)), add);

    const GcnOptUse *first = gcnopt_first_use(input), *second = gcnopt_next_use(first);
    assert_ptr_equal(gcnopt_use_inst(first), shift);
    assert_ptr_equal(gcnopt_use_inst(second), add);
    assert_null(gcnopt_next_use(second));

    assert_false(gcnopt_next_function(opt));
    assert_false(gcnopt_run_passes(opt));
    assert_false(gcnopt_print(opt));
    assert_int_equal(gcnopt_close(opt), GCNOPT_OK);
}

static void hands_over_diagnostics_and_reads_on(void **state)
{
    (void)state;
    Page messages = {0}, page = {0};
    GcnOptOptions options = {
        .mcpu = "gfx900", .diagnose = note_diagnostic, .diagnose_context = &messages};
    const char *text = FUNCTION("f", "?") FUNCTION("g", "16") FUNCTION("h", "?");
    assert_int_equal(optimise(&options, input_of(text), &page), GCNOPT_FAILED);
    assert_non_null(strstr(messages.text, "0 in.mir:6:36 [    %1:vgpr_32 = V_LSHRREV_B32_e64 ?,"));
    assert_non_null(strstr(messages.text, "0 in.mir:28:36 "));
    assert_int_equal(page.length, 0);
}

static void refuses_bad_options(void **state)
{
    (void)state;
    Page messages = {0}, page = {0};
    GcnOptOptions options = {
        .passes = "nonne", .diagnose = note_diagnostic, .diagnose_context = &messages};
    assert_int_equal(optimise(&options, input_of(""), &page), GCNOPT_FAILED);
    assert_string_equal(messages.text, "0 :0:0 [] unknown pass 'nonne'; did you mean 'none'?\n");
}

static ptrdiff_t fail_to_read(void *context, char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return -1;
}

static void fails_with_its_input_or_output(void **state)
{
    (void)state;
    Page page = {0}, full = {.length = sizeof full.text - 1};
    assert_int_equal(optimise(&sdwa, (GcnOptInput){.read = fail_to_read}, &page), GCNOPT_FAILED);
    assert_int_equal(optimise(&sdwa, input_of(FUNCTION("f", "16")), &full), GCNOPT_FAILED);
}

static void compares_two_texts(void **state)
{
    (void)state;
    GcnOptInput input = input_of(FUNCTION("f", "16"));
    assert_int_equal(gcnopt_equiv(&sdwa, input, input_of(FUNCTION("f", "48"))), GCNOPT_OK);
    assert_int_equal(gcnopt_equiv(&sdwa, input, input_of(FUNCTION("f", "17"))), GCNOPT_DIFFERENT);
}

typedef struct Job {
    const char *gpu, *text;
    Page expected;
    unsigned agreed;
} Job;

enum { ROUNDS = 200 };

static GcnOptStatus run_job(const Job *job, Page *page)
{
    GcnOptOptions options = {.mcpu = job->gpu,
                             .verify_machineinstrs = true,
                             .check = true,
                             .check_runs = 1,
                             .explain = GCNOPT_EXPLAIN_AS_TEXT,
                             .log = {.write = write_page, .context = page}};
    return optimise(&options, input_of(job->text), page);
}

static void *repeat_job(void *argument)
{
    Job *job = argument;
    for (unsigned i = 0; i < ROUNDS; i++) {
        Page page = {0};
        job->agreed += run_job(job, &page) == GCNOPT_OK && !strcmp(page.text, job->expected.text);
    }
    return NULL;
}

static void two_threads_do_not_meet(void **state)
{
    (void)state;
    Job jobs[2] = {{.gpu = "gfx900", .text = FUNCTION("f", "16")},
                   {.gpu = "gfx1030", .text = FUNCTION("g", "24")}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(run_job(&jobs[i], &jobs[i].expected), GCNOPT_OK);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, repeat_job, &jobs[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(jobs[0].agreed + jobs[1].agreed, 2 * ROUNDS);
}

static void note_proof(void *page, const GcnOptProof *proof)
{
    char line[64];
    snprintf(line, sizeof line, "%s %d;", proof->function, (int)proof->rewrite);
    write_page(page, line, strlen(line));
}

static void a_run_on_threads_gives_what_steps_do(void **state)
{
    (void)state;
    const GcnOptInput inputs[] = {input_of(FUNCTION("f", "16") FUNCTION("g", "24")),
                                  input_of(FUNCTION("h", "16") FUNCTION("f", "24"))};
    Page steps = {0}, run = {0}, proofs = {0};
    for (int i = 0; i < 2; i++)
        assert_int_equal(optimise(&sdwa, inputs[i], &steps), GCNOPT_OK);
    GcnOptOptions options = sdwa;
    options.threads = 3;
    options.prove = true;
    options.on_proof = note_proof;
    options.on_proof_context = &proofs;
    assert_int_equal(gcnopt_run(&options, inputs, 2, (GcnOptOutput){write_page, &run}), GCNOPT_OK);
    assert_string_equal(run.text, steps.text);
    assert_string_equal(proofs.text, "f 1;g 2;h 3;f 4;");
}

static bool has_shift_by_24(void *unused, const char *mir, size_t length)
{
    (void)unused;
    return memmem(mir, length, "_e64 24", strlen("_e64 24"));
}

static void reduces_while_a_callback_agrees(void **state)
{
    (void)state;
    Page page = {0};
    GcnOptStatus status =
        gcnopt_reduce(&sdwa, input_of(FUNCTION("f", "16") FUNCTION("g", "24")),
                      (GcnOptOutput){write_page, &page}, (GcnOptGoal){.holds = has_shift_by_24});
    assert_int_equal(status, GCNOPT_OK);
    assert_string_equal(page.text, "---\nname:            g\nbody:             |\n"
                                   "  bb.0:\n"
                                   "    %0:vgpr_32 = COPY $vgpr0\n"
                                   "    %1:vgpr_32 = V_LSHRREV_B32_e64 24, %0, implicit $exec\n"
                                   "    S_ENDPGM 0, implicit %1\n...\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimises_text_in_memory),
        cmocka_unit_test(takes_no_meaning_from_the_slack),
        cmocka_unit_test(walks_instructions_defs_and_uses),
        cmocka_unit_test(hands_over_diagnostics_and_reads_on),
        cmocka_unit_test(refuses_bad_options),
        cmocka_unit_test(fails_with_its_input_or_output),
        cmocka_unit_test(compares_two_texts),
        cmocka_unit_test(reduces_while_a_callback_agrees),
        cmocka_unit_test(two_threads_do_not_meet),
        cmocka_unit_test(a_run_on_threads_gives_what_steps_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
