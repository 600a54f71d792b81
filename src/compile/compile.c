/* The runs of llc, and our passes between them.
 *
 *     IR --llc--------------------------------------------> own
 *     IR --llc--> MIR --mended--> llc, with its passes ---> control
 *                     --mended and optimised--> llc ------> ours
 */
#include "compile/compile.h"

#include "compile/choice.h"
#include "compile/jobs.h"
#include "compile/object.h"
#include "compile/run_into.h"
#include "compile/summary.h"
#include "compile/user_sgprs.h"
#include "mir/dialect.h"
#include "mir/triple.h"

#define STOP "-stop-before=si-peephole-sdwa"
#define RESUME_WITH_LLC_PASSES "-start-before=si-peephole-sdwa"
#define RESUME_WITHOUT_THEM "-start-after=si-shrink-instructions"

typedef struct Compilation {
    const CompileRequest *request;
    jmp_buf exhausted;
    Arena arena;
    Writer log;
    Jobs jobs;
    Words llc_flags;
    Text input, mir, optimised_mir;
    Job *own, *control, *ours;
    bool is_corrected; /* our assembly is not as llc wrote it */
    Listings listings;
    Choice choice;
    Buffer json_stats; /* held back, so that the final code can join them */
} Compilation;

/* ---- Messages ---- */

static GcnOptStatus fail(Compilation *compilation, const char *message)
{
    writer_diagnostic(&compilation->log,
                      &(Diagnostic){.severity = SEVERITY_ERROR, .message = message});
    return GCNOPT_FAILED;
}

/* Every program reads its standard input, so its messages are given the name of ours. */
static void relay_messages(Compilation *compilation, const Job *job, const char *input_name)
{
    const Text unnamed = TEXT("<stdin>");
    Buffer *out = &compilation->log.text;
    for (Text rest = job->errors; rest.length;) {
        Text line = text_split(&rest, '\n');
        for (Text found; (found = text_from(line, unnamed)).length;) {
            add_printable(out, text_between(line.start, found.start));
            add_printable(out, text_of(input_name));
            line = text_between(found.start + unnamed.length, text_end(line));
        }
        add_printable(out, line);
        buffer_add_char(out, '\n');
    }
    writer_flush(&compilation->log);
}

/* Waits for a run that the compile cannot do without. False after an error. */
static bool require(Compilation *compilation, Job *job, const char *stage)
{
    if (job_wait(&compilation->jobs, job, stage))
        return true;
    relay_messages(compilation, job, compilation->request->input.name);
    job->errors.length = 0;
    fail(compilation, job_failure(&compilation->jobs, job));
    return false;
}

/* ---- Other programs ---- */

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void add_words(Compilation *compilation, Words *words, const char *const *more)
{
    for (; *more; more++)
        VECTOR_PUSH(&compilation->arena, *words, *more);
}

/* The user's flag that starts so, or NULL. The last one counts. */
static const char *llc_flag(const Compilation *compilation, const char *prefix)
{
    const char *found = NULL;
    for (uint32_t i = 0; i < compilation->llc_flags.count; i++) {
        const char *flag = compilation->llc_flags.items[i];
        if (text_starts_with(text_of(flag + strspn(flag, "-")), text_of(prefix)))
            found = flag;
    }
    return found;
}

static Job *start_llc(Compilation *compilation, Text input, const char *const *own_words)
{
    Words words = {0};
    for (uint32_t i = 0; i < compilation->llc_flags.count; i++)
        VECTOR_PUSH(&compilation->arena, words, compilation->llc_flags.items[i]);
    add_words(compilation, &words, own_words);
    add_words(compilation, &words, WORDS("-o=-"));
    return job_start(&compilation->jobs, TOOL_LLC, words, input);
}

static const char *file_type_flag(const Compilation *compilation)
{
    return compilation->request->type == FILE_TYPE_ASM ? "-filetype=asm" : "-filetype=obj";
}

static Job *start_assembler(Compilation *compilation, Text assembly)
{
    Arena *arena = &compilation->arena;
    const GcnOptOptions *options = &compilation->request->options;
    TargetId id = listing_target_id(assembly);
    Text triple =
        id.triple.length ? id.triple : text_of(options->mtriple ? options->mtriple : "amdgcn");
    Text gpu = id.gpu.length ? id.gpu : text_of(options->mcpu ? options->mcpu : "");
    Buffer features = {.arena = arena};
    buffer_format(&features, "-mattr=%s", options->mattr ? options->mattr : "");
    while (id.features.length) { /* "xnack-" is "-xnack" */
        Text feature = text_split(&id.features, ':');
        buffer_format(&features, ",%c%.*s", text_end(feature)[-1], (int)feature.length - 1,
                      feature.start);
    }
    if (text_contains(assembly, TEXT(".amdhsa_wavefront_size32 0")))
        buffer_add_string(&features, ",+wavefrontsize64");
    Words words = {0};
    add_words(compilation, &words,
              WORDS(arena_format(arena, "-triple=%.*s", TEXT_ARGS(triple)),
                    arena_format(arena, "-mcpu=%.*s", TEXT_ARGS(gpu)), buffer_text(&features).start,
                    "-filetype=obj", "-o=-"));
    return job_start(&compilation->jobs, TOOL_ASSEMBLER, words, assembly);
}

/* Writes assembly or an object file, and first links it if a code object is wanted. */
static GcnOptStatus deliver(Compilation *compilation, Text code)
{
    const CompileRequest *request = compilation->request;
    if (request->type == FILE_TYPE_HSACO) {
        Words words = {0};
        add_words(compilation, &words, WORDS("-shared", "--no-undefined", "/dev/stdin", "-o", "-"));
        Job *linker = job_start(&compilation->jobs, TOOL_LINKER, words, code);
        if (!require(compilation, linker, "linking"))
            return GCNOPT_FAILED;
        code = linker->output;
    }
    bool wrote =
        !request->code.write || request->code.write(request->code.context, code.start, code.length);
    return wrote ? GCNOPT_OK : GCNOPT_FAILED;
}

/* ---- Our passes ---- */

static GcnOptInput mir_input(Compilation *compilation)
{
    const CompileRequest *request = compilation->request;
    return (GcnOptInput){
        .name = request->start_before
                    ? request->input.name
                    : arena_format(&compilation->arena, "<MIR of %s>", request->input.name),
        .text = compilation->mir.start,
        .length = compilation->mir.length};
}

static GcnOptStatus optimise(Compilation *compilation, GcnOptOptions options, Text *optimised)
{
    options.format = GCNOPT_MIR;
    options.keep_spelling = options.resumable = true;
    options.corrects_user_sgpr_count = !compilation->request->start_before;
    if (options.json_stats.write)
        options.json_stats =
            (GcnOptOutput){mir_sink_into(&compilation->json_stats).write, &compilation->json_stats};
    Buffer out = {.arena = &compilation->arena};
    GcnOptInput input = mir_input(compilation);
    buffer_room(&out, input.length);
    GcnOptStatus status = run_into(&options, input, &out);
    *optimised = buffer_text(&out);
    return status;
}

/* The user's passes and rules, with no report and no check. */
static GcnOptOptions quiet_options(const Compilation *compilation)
{
    GcnOptOptions options = compilation->request->options;
    options.explain = GCNOPT_EXPLAIN_NOTHING;
    options.check = options.prove = options.stats = options.print_after_all =
        options.verify_machineinstrs = false;
    options.log = (GcnOptOutput){0};
    return options;
}

static void object_to_first_error(void *context, const GcnOptDiagnostic *diagnostic)
{
    Compilation *compilation = context;
    if (diagnostic->severity == GCNOPT_ERROR && !compilation->choice.objection)
        compilation->choice.objection =
            arena_format(&compilation->arena, "%s", diagnostic->message);
}

/* The MIR with no rewrite. If we cannot read it, or cannot mend it, that is an objection. */
static Text mend_only(Compilation *compilation)
{
    GcnOptOptions options = quiet_options(compilation);
    options.limit_rewrites = true;
    options.rewrite_limit = 0;
    options.only_function = NULL;
    options.diagnose = object_to_first_error;
    options.diagnose_context = compilation;
    Text mended;
    optimise(compilation, options, &mended);
    return mended;
}

/* -diff and -dot show only the rewrites that reach the code. */
static GcnOptStatus show_changes(Compilation *compilation)
{
    GcnOptOptions options = quiet_options(compilation);
    if (options.format == GCNOPT_MIR || compilation->choice.objection)
        return GCNOPT_OK;
    GcnOpt *opt = gcnopt_open(&options, mir_input(compilation), compilation->request->changes);
    for (uint32_t i = 0; gcnopt_next_function(opt); i++) {
        gcnopt_run_passes(opt);
        if (i < compilation->listings.own.functions.count && chooses_ours(&compilation->choice, i))
            gcnopt_print(opt);
    }
    return gcnopt_close(opt);
}

/* ---- The detour ---- */

static bool succeeds_or_objects(Compilation *compilation, Job *job, const char *stage)
{
    if (job_wait(&compilation->jobs, job, stage))
        return true;
    compilation->choice.objection =
        arena_format(&compilation->arena, "%s, %s", stage, job_failure(&compilation->jobs, job));
    return false;
}

static Listing listing_of(Compilation *compilation, Text assembly)
{
    return listing_read(&compilation->arena, assembly, compilation->request->options.mcpu);
}

static Listing resumed_listing_of(Compilation *compilation, const Job *job)
{
    Text layout = text_before(text_from(compilation->mir, TEXT("target datalayout")), TEXT("\n"));
    if (!(dialects_of_data_layout(layout) & WITHOUT_PRELOAD_COUNT))
        return listing_of(compilation, job->output);
    Text assembly =
        restore_user_sgpr_counts(&compilation->arena, job->output, compilation->own->output);
    compilation->is_corrected |= !text_equal(assembly, job->output);
    return listing_of(compilation, assembly);
}

static bool has_peephole_passes(const Compilation *compilation)
{
    const char *level = llc_flag(compilation, "O");
    const char *sdwa = llc_flag(compilation, "amdgpu-sdwa-peephole=");
    return (!level || strpbrk(level, "23")) && (!sdwa || strpbrk(strchr(sdwa, '='), "1tT"));
}

/* Leaves an objection, or the control's assembly and ours. */
static GcnOptStatus take_detour(Compilation *compilation)
{
    if (!has_peephole_passes(compilation)) {
        compilation->choice.objection = "with these flags llc has no si-peephole-sdwa to stop at";
        return GCNOPT_OK;
    }
    Job *stopped = start_llc(compilation, compilation->input, WORDS("-x=ir", STOP));
    if (!succeeds_or_objects(compilation, stopped, "making MIR"))
        return GCNOPT_OK;
    if (text_contains(stopped->errors, TEXT("is not a recognized processor"))) {
        compilation->choice.objection = "this llc does not know the GPU, and compiles for another";
        return GCNOPT_OK;
    }
    compilation->mir = stopped->output;
    Text mended = mend_only(compilation);
    if (compilation->choice.objection)
        return GCNOPT_OK;
    compilation->control =
        start_llc(compilation, mended, WORDS("-x=mir", RESUME_WITH_LLC_PASSES, "-asm-verbose=1"));

    GcnOptStatus status =
        optimise(compilation, compilation->request->options, &compilation->optimised_mir);
    if (status != GCNOPT_OK)
        return status;
    compilation->ours = start_llc(compilation, compilation->optimised_mir,
                                  WORDS("-x=mir", RESUME_WITHOUT_THEM, "-asm-verbose=1"));
    if (succeeds_or_objects(compilation, compilation->control, "resuming from llc's own MIR"))
        succeeds_or_objects(compilation, compilation->ours, "resuming from our MIR");
    return GCNOPT_OK;
}

/* ---- The code ---- */

/* The assembly that was judged has llc's comments, and several runs wrote any file on the side. */
static bool needs_last_run(const Compilation *compilation)
{
    return compilation->request->type != FILE_TYPE_ASM || llc_flag(compilation, "asm-verbose") ||
           llc_flag(compilation, "split-dwarf-output") ||
           llc_flag(compilation, "pass-remarks-output");
}

/* Code from two compiles exists only as text. The assembler is trusted with it if it makes llc's
 * own object from llc's own text. Leaves an objection if not. */
static Text assemble_spliced(Compilation *compilation, Text own_object)
{
    Job *trial = start_assembler(compilation, compilation->own->output);
    Job *spliced = start_assembler(compilation, compilation->choice.assembly);
    if (!succeeds_or_objects(compilation, trial, "assembling llc's code") ||
        !succeeds_or_objects(compilation, spliced, "assembling code from both compiles"))
        return own_object;
    Target gpu;
    bool counts_no_sgprs = target_find(listing_target_id(compilation->own->output).gpu, &gpu) &&
                           gpu.generation >= GFX10;
    if (objects_load_alike(counts_no_sgprs
                               ? object_without_sgpr_counts(&compilation->arena, own_object)
                               : own_object,
                           trial->output))
        return spliced->output;
    compilation->choice.objection = "some of the code must be llc's, and the assembler that would "
                                    "join it to ours does not make the object that llc makes";
    return own_object;
}

/* Its start is NULL after an error. */
static Text chosen_code(Compilation *compilation)
{
    const Choice *choice = &compilation->choice;
    bool has_ours = !choice->objection && choice->assembly.length;
    bool is_mixed = has_ours && (choice->objection_count || compilation->is_corrected);
    if (!needs_last_run(compilation) || (is_mixed && compilation->request->type == FILE_TYPE_ASM))
        return has_ours ? choice->assembly : compilation->own->output;
    Job *last = has_ours && !is_mixed
                    ? start_llc(compilation, compilation->optimised_mir,
                                WORDS("-x=mir", RESUME_WITHOUT_THEM, file_type_flag(compilation)))
                    : start_llc(compilation, compilation->input,
                                WORDS("-x=ir", file_type_flag(compilation)));
    if (!require(compilation, last, "writing the code"))
        return (Text){0};
    return is_mixed ? assemble_spliced(compilation, last->output) : last->output;
}

/* ---- The two kinds of compile ---- */

/* Why llc should not be given this as IR for the GPU, or NULL. Without a triple it would compile
 * for the host, so text that has none gets the usual one. */
static const char *prepare_ir(Compilation *compilation)
{
    Text *ir = &compilation->input;
    if (text_starts_with(*ir, TEXT("BC\xc0\xde")))
        return NULL;
    if (text_starts_with(*ir, TEXT("\xef\xbb\xbf")))
        *ir = text_between(ir->start + strlen("\xef\xbb\xbf"), text_end(*ir));
    if (memchr(ir->start, '\0', ir->length))
        return "is neither LLVM bitcode nor ASCII or UTF-8 text";
    if (text_contains(*ir, TEXT("\nbody:")) && text_contains(*ir, TEXT("name: ")))
        return "is MIR; -filetype compiles LLVM IR, unless -start-before names a pass";
    Text triple = text_before(text_from(*ir, TEXT("target triple")), TEXT("\n"));
    if (compilation->request->options.mtriple)
        return NULL;
    if (!triple.length)
        add_words(compilation, &compilation->llc_flags, WORDS("-mtriple=amdgcn-amd-amdhsa"));
    text_split(&triple, '"');
    return triple.length && !triple_is_amdgpu(text_before(triple, TEXT("\""))) ? "is not for amdgcn"
                                                                               : NULL;
}

static GcnOptStatus compile_ir(Compilation *compilation)
{
    const CompileRequest *request = compilation->request;
    const char *name = request->input.name, *problem = prepare_ir(compilation);
    if (problem)
        return fail(compilation, arena_format(&compilation->arena, "%s %s", name, problem));
    compilation->own = start_llc(compilation, compilation->input, WORDS("-x=ir", "-asm-verbose=1"));
    GcnOptStatus status = take_detour(compilation);
    if (status != GCNOPT_OK)
        return status;
    if (!require(compilation, compilation->own, "llc's own compile"))
        return GCNOPT_FAILED;
    relay_messages(compilation, compilation->own, name);
    if (!text_contains(compilation->own->output, TEXT(".AMDGPU.")) &&
        text_contains(compilation->own->output, TEXT("-- Begin function")))
        return fail(compilation, arena_format(&compilation->arena, "%s is not for amdgcn", name));

    compilation->listings.own = listing_of(compilation, compilation->own->output);
    if (!compilation->choice.objection) {
        compilation->listings.control = resumed_listing_of(compilation, compilation->control);
        compilation->listings.ours = resumed_listing_of(compilation, compilation->ours);
        compilation->choice = choose_code(&compilation->arena, &compilation->listings);
    }
    Text code = chosen_code(compilation);
    if (!code.start)
        return GCNOPT_FAILED;
    summary_print_notes(&compilation->log, name, &compilation->listings.own, &compilation->choice);
    if (request->options.stats && request->options.json_stats.write)
        summary_add_json(&compilation->json_stats, &compilation->listings, &compilation->choice);
    else if (request->options.stats)
        summary_print_tables(&compilation->log, &compilation->listings, &compilation->choice);
    status = show_changes(compilation);
    return status == GCNOPT_OK ? deliver(compilation, code) : status;
}

/* llc is started only once all the MIR is ready, so it never compiles part of an input. */
static GcnOptStatus compile_mir(Compilation *compilation)
{
    const CompileRequest *request = compilation->request;
    compilation->mir = compilation->input;
    GcnOptStatus status = optimise(compilation, request->options, &compilation->optimised_mir);
    if (status != GCNOPT_OK)
        return status;
    Job *rest = start_llc(
        compilation, compilation->optimised_mir,
        WORDS("-x=mir", "-start-after", request->start_before, file_type_flag(compilation)));
    if (!require(compilation, rest, "finishing the compile"))
        return GCNOPT_FAILED;
    relay_messages(compilation, rest, "<stdin>");
    return deliver(compilation, rest->output);
}

/* A session on no input judges the options, before any other program is started. */
static bool has_good_options(const Compilation *compilation)
{
    GcnOptOptions options = quiet_options(compilation);
    options.log = compilation->request->options.log;
    options.only_function = NULL;
    return gcnopt_close(gcnopt_open(&options, (GcnOptInput){0}, (GcnOptOutput){0})) == GCNOPT_OK;
}

static GcnOptStatus read_and_compile(Compilation *compilation)
{
    const CompileRequest *request = compilation->request;
    if (!request->start_before && !has_good_options(compilation))
        return GCNOPT_FAILED;
    add_words(compilation, &compilation->llc_flags, request->llc_flags);
    compilation->input =
        mir_read_all(&compilation->arena, (MirSource){request->input.read, request->input.context});
    if (!compilation->input.start)
        return GCNOPT_FAILED;
    return request->start_before ? compile_mir(compilation) : compile_ir(compilation);
}

static GcnOptStatus try_to_compile(Compilation *compilation)
{
    if (!setjmp(compilation->exhausted))
        return read_and_compile(compilation);
    Text message = TEXT("gcn-opt: error: out of memory\n");
    const GcnOptOutput *log = &compilation->request->options.log;
    log->write(log->context, message.start, message.length);
    return GCNOPT_FAILED;
}

GcnOptStatus compile(const CompileRequest *request)
{
    GcnOptOutput log = request->options.log;
    Compilation compilation = {
        .request = request,
        .arena = {.exhausted = &compilation.exhausted},
        .json_stats = {.arena = &compilation.arena},
        .log = {.text = {.arena = &compilation.arena},
                .sink = {log.write, log.context},
                .colour = log.colour},
    };
    compilation.jobs = jobs_begin(&compilation.arena, &compilation.log,
                                  request->options.shows_progress ? request->input.name : NULL);
    GcnOptStatus status = try_to_compile(&compilation);
    jobs_end(&compilation.jobs);
    GcnOptOutput json = request->options.json_stats;
    if (compilation.json_stats.length)
        json.write(json.context, compilation.json_stats.bytes, compilation.json_stats.length);
    arena_free(&compilation.arena);
    return status;
}
