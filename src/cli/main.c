/* The gcn-opt program: the only code that prints or exits. */
#include "complain.h"
#include "files.h"
#include "flags.h"
#include "stand_in.h"
#include "test_case.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return !(terminal && strcmp(terminal, "dumb") == 0) && isatty(fileno(stream));
}

static bool wants_colour(const Command *command, FILE *stream)
{
    if (command->colour != COLOUR_AUTO)
        return command->colour == COLOUR_ALWAYS;
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && is_terminal(stream);
}

static bool write_standard_output(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    return (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0) ||
           complain("cannot write standard output: %s", strerror(errno));
}

/* The flush keeps output and messages in order when they go to one place. */
static bool write_log(void *stream, const char *bytes, size_t size)
{
    fflush(stdout);
    return fwrite(bytes, 1, size, stream) == size;
}

static GcnOptInput input_from(InputFile *file)
{
    return (GcnOptInput){file->name, .length = input_size(file), input_read, file};
}

/* For what reads all of it first, and says nothing of a failure. */
static GcnOptInput whole_input_from(InputFile *file)
{
    return (GcnOptInput){file->name, .read = input_read_or_complain, file};
}

static GcnOptStatus optimise_files(const Command *command, OutputFile *output, InputFile *files,
                                   GcnOptInput *inputs, size_t count)
{
    if (!input_open(files, command->input))
        return GCNOPT_FAILED;
    for (size_t i = 1; i < count; i++)
        files[i] = input_unopened(command->more_inputs[i - 1]);
    for (size_t i = 0; i < count; i++)
        inputs[i] = input_from(&files[i]);
    inputs->text = count == 1 ? input_map(files, inputs->length) : NULL;
    inputs->slack = -inputs->length % (size_t)getpagesize(); /* a mapping has whole pages */
    inputs->read = inputs->text ? NULL : inputs->read;
    const GcnOptOptions *options = &command->options;
    bool prints = !options->several_inputs || options->format != GCNOPT_MIR;
    GcnOptOutput sink = {prints ? output_write : NULL, output,
                         wants_colour(command, output->stream)};
    return gcnopt_run(options, inputs, count, sink);
}

static GcnOptStatus optimise(const Command *command, OutputFile *output)
{
    size_t count = 1;
    while (command->more_inputs[count - 1])
        count++;
    InputFile *files = calloc(count, sizeof *files);
    GcnOptInput *inputs = calloc(count, sizeof *inputs);
    GcnOptStatus status = GCNOPT_FAILED;
    if (files && inputs)
        status = optimise_files(command, output, files, inputs, count);
    else
        complain("out of memory");
    free(files);
    free(inputs);
    return status;
}

static GcnOptStatus make_test_case(const Command *command, OutputFile *output)
{
    InputFile input;
    if (!input_open(&input, command->input))
        return GCNOPT_FAILED;
    return write_test_case(command, whole_input_from(&input), (GcnOptOutput){output_write, output});
}

/* A diff or a graph goes to standard output, and takes the code's place if that would too. */
static GcnOptStatus compile_with_llc(const Command *command, OutputFile *output)
{
    bool wants_code = command->options.format == GCNOPT_MIR || output->stream != stdout;
    if (wants_code && command->file_type != FILE_TYPE_ASM && isatty(fileno(output->stream))) {
        complain("an object file is not for a terminal; give -o FILE");
        return GCNOPT_FAILED;
    }
    InputFile input;
    if (!input_open(&input, command->input))
        return GCNOPT_FAILED;
    return compile(&(CompileRequest){
        .options = command->options,
        .type = command->file_type,
        .start_before = command->start_before,
        .llc_flags = command->llc_flags,
        .input = whole_input_from(&input),
        .code = {wants_code ? output_write : NULL, output},
        .changes = {write_standard_output, NULL, wants_colour(command, stdout)},
    });
}

static GcnOptStatus compare(const Command *command)
{
    InputFile first, second;
    if (!input_open(&first, command->input) || !input_open(&second, command->other))
        return GCNOPT_FAILED;
    return gcnopt_equiv(&command->options, input_from(&first), input_from(&second));
}

static void print_entry(FILE *out, int indent, GcnOptEntry entry)
{
    enum { SUMMARY_COLUMN = 32 };
    fprintf(out, "%*s%-*s  %s", indent, "", SUMMARY_COLUMN - indent, entry.name, entry.summary);
    if (entry.restriction)
        fprintf(out, " [%s]", entry.restriction);
    fputc('\n', out);
}

static void list_passes(FILE *out)
{
    for (unsigned pass = 0; gcnopt_pass_at(pass).name; pass++)
        print_entry(out, 0, gcnopt_pass_at(pass));
    fputs("\nThe default pipeline:", out);
    for (unsigned i = 0; gcnopt_default_pass_at(i); i++)
        fprintf(out, "%c%s", i ? ',' : ' ', gcnopt_default_pass_at(i));
    fputc('\n', out);
}

static GcnOptStatus list_rules(const Command *command, FILE *out)
{
    GcnOptOptions options = {.log = command->options.log,
                             .rule_files = command->options.rule_files,
                             .rule_file_count = command->options.rule_file_count};
    GcnOpt *opt = gcnopt_open(&options, (GcnOptInput){0}, (GcnOptOutput){0});
    for (unsigned pass = 0; opt && gcnopt_pass_at(pass).name; pass++) {
        fputs(pass ? "\n" : "", out);
        print_entry(out, 0, gcnopt_pass_at(pass));
        for (unsigned rule = 0; gcnopt_rule_at(pass, rule).name; rule++)
            print_entry(out, 2, gcnopt_rule_at(pass, rule));
        bool takes_rule_files = strcmp(gcnopt_pass_at(pass).name, "combine") == 0;
        for (unsigned rule = 0; takes_rule_files && gcnopt_loaded_rule_at(opt, rule).name; rule++)
            print_entry(out, 2, gcnopt_loaded_rule_at(opt, rule));
    }
    return gcnopt_close(opt);
}

static void list_gpus(FILE *out)
{
    for (unsigned i = 0; gcnopt_gpu_at(i); i++)
        fprintf(out, "%s\n", gcnopt_gpu_at(i));
}

static GcnOptStatus perform(const Command *command, OutputFile *output)
{
    switch (command->action) {
    case ACTION_OPTIMISE:
        if (command_makes_test_case(command))
            return make_test_case(command, output);
        return command->file_type == FILE_TYPE_MIR ? optimise(command, output)
                                                   : compile_with_llc(command, output);
    case ACTION_EQUIV:
        return compare(command);
    case ACTION_PROVE_RULES:
        return gcnopt_prove_rules(&command->options);
    case ACTION_LIST_PASSES:
        list_passes(output->stream);
        break;
    case ACTION_LIST_RULES:
        return list_rules(command, output->stream);
    case ACTION_LIST_GPUS:
        list_gpus(output->stream);
        break;
    case ACTION_HELP:
        print_help(output->stream);
        break;
    case ACTION_VERSION:
        fprintf(output->stream, "gcn-opt %s\n", gcnopt_version());
        break;
    }
    return GCNOPT_OK;
}

static bool write_queries(void *stream, const char *bytes, size_t size)
{
    return (fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0) ||
           complain("cannot write the queries: %s", strerror(errno));
}

/* The queries are written as they are asked, so that one that hangs the solver can be seen. */
static bool prepare_proofs(Command *command)
{
    command->options.solver = getenv("GCNOPT_SOLVER");
    if (!command->queries)
        return true;
    command->options.prove_queries = (GcnOptOutput){write_queries, fopen(command->queries, "we")};
    return command->options.prove_queries.context ||
           complain("cannot write %s: %s", command->queries, strerror(errno));
}

static GcnOptStatus run(Command *command)
{
    command->options.log = (GcnOptOutput){write_log, stderr, wants_colour(command, stderr)};
    if (command->stats_as_json)
        command->options.json_stats = command->options.log;
    bool may_be_slow = command->options.prove || command->file_type != FILE_TYPE_MIR ||
                       command_makes_test_case(command);
    command->options.shows_progress = may_be_slow && is_terminal(stderr);
    if (command->options.prove && !prepare_proofs(command))
        return GCNOPT_FAILED;
    OutputFile output;
    if (!output_open(&output, command->output))
        return GCNOPT_FAILED;
    GcnOptStatus status = perform(command, &output);
    if (status == GCNOPT_OK)
        return output_commit(&output) ? GCNOPT_OK : GCNOPT_FAILED;
    output_abandon(&output);
    return status;
}

/* The library's statuses are the exit statuses. */
int main(int argc, char **argv)
{
    occupy_standard_descriptors();
    if (is_called_llc(argc, argv) && !stand_in_keeps(argc, argv, run))
        return GCNOPT_FAILED;
    if (argc == 1 && isatty(STDIN_FILENO)) {
        complain("no input; name a file of MIR, or see -help");
        return GCNOPT_FAILED;
    }
    /* Threads then share a heap that grows in few steps, and is given back only by exiting. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    Command command;
    GcnOptStatus status = command_parse(&command, argc, argv) ? run(&command) : GCNOPT_FAILED;
    command_free(&command);
    return (int)status;
}
