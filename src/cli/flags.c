/* The table of flags, and what each does to the command. As in LLVM, a flag takes one dash or two,
 * and its value follows "=" or a space. */
#include "flags.h"

#include "complain.h"
#include "files.h"
#include "rule_files.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef enum FlagId {
#define FLAG(id, ...) FLAG_##id,
#include "flags.def"
#undef FLAG
    FLAG_COUNT
} FlagId;

typedef struct Flag {
    const char *name;
    const char *value; /* as -help shows it: "=N" if it is needed, "[=json]" if optional */
    const char *help;  /* NULL leaves the flag out of -help */
    const char *heading;
} Flag;

static const Flag flags[FLAG_COUNT + 1] = {
#define FLAG(id, ...) {__VA_ARGS__},
#include "flags.def"
#undef FLAG
};

void print_help(FILE *out)
{
    enum { HELP_COLUMN = 26 };
    fputs(
        "usage: gcn-opt [flags] [FILE...]\n\n"
        "Optimises the AMD GPU Machine IR in FILE, or on standard input. With -filetype, compiles\n"
        "LLVM IR, and passes any other flag on to llc. With several files, writes one report over\n"
        "all of them, and no MIR.\n",
        out);
    for (const Flag *flag = flags; flag->name; flag++) {
        if (flag->heading)
            fprintf(out, "\n%s:\n", flag->heading);
        if (!flag->help)
            continue;
        int width = fprintf(out, "  -%s%s", flag->name, flag->value);
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", flag->help);
    }
    fputs("\nExit status: 0 done, 1 bad input or usage, 2 a check or a proof found a difference.\n",
          out);
}

/* ---- Values ---- */

static bool equal(const char *value, const char *word)
{
    return strcmp(value, word) == 0;
}

static bool bad_value(FlagId id, const char *value, const char *wanted)
{
    return complain("-%s takes %s, not '%s'", flags[id].name, wanted, value);
}

static bool set_switch(bool *on, FlagId id, const char *value)
{
    *on = !value || equal(value, "1") || strcasecmp(value, "true") == 0;
    return *on || equal(value, "0") || strcasecmp(value, "false") == 0 ||
           bad_value(id, value, "0 or 1");
}

static bool set_number(uint64_t *number, FlagId id, const char *value)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(value, &end, 10);
    return (isdigit((unsigned char)*value) && !*end && !errno) || bad_value(id, value, "a number");
}

static bool set_count(unsigned *count, FlagId id, const char *value)
{
    uint64_t number;
    if (!set_number(&number, id, value))
        return false;
    *count = (unsigned)number;
    return *count == number || bad_value(id, value, "a smaller number");
}

static bool add_to_list(Command *command, List list, const char *value)
{
    char *old = command->lists[list], *joined = NULL;
    if (asprintf(&joined, "%s%s%s", old ? old : "", old ? "," : "", value) < 0)
        return complain("out of memory");
    free(old);
    command->lists[list] = joined;
    return true;
}

static bool set_format(GcnOptOptions *options, FlagId id, const char *value)
{
    GcnOptFormat format = id == FLAG_DIFF ? GCNOPT_DIFF : GCNOPT_DOT;
    bool on;
    if (!set_switch(&on, id, value))
        return false;
    if (!on)
        return true;
    if (options->format != GCNOPT_MIR && options->format != format)
        return complain("-diff and -dot both replace the output; choose one");
    options->format = format;
    return true;
}

static bool set_explain(GcnOptOptions *options, const char *value)
{
    bool as_text = !value || equal(value, "text");
    options->explain = as_text ? GCNOPT_EXPLAIN_AS_TEXT : GCNOPT_EXPLAIN_AS_JSON;
    return as_text || equal(value, "json") || bad_value(FLAG_EXPLAIN, value, "text or json");
}

static bool set_stats(Command *command, const char *value)
{
    command->stats_as_json = value && equal(value, "json");
    if (value && isalpha((unsigned char)*value) && strcasecmp(value, "true") != 0 &&
        strcasecmp(value, "false") != 0) {
        command->options.stats = true;
        return command->stats_as_json || equal(value, "text") ||
               bad_value(FLAG_STATS, value, "text or json");
    }
    return set_switch(&command->options.stats, FLAG_STATS, value);
}

static bool set_colour(Command *command, const char *value)
{
    if (!value || equal(value, "always"))
        command->colour = COLOUR_ALWAYS;
    else if (equal(value, "never"))
        command->colour = COLOUR_NEVER;
    else if (equal(value, "auto"))
        command->colour = COLOUR_AUTO;
    else
        return bad_value(FLAG_COLOR, value, "always, never or auto");
    return true;
}

static bool set_file_type(Command *command, const char *value)
{
    command->file_type = equal(value, "asm")     ? FILE_TYPE_ASM
                         : equal(value, "obj")   ? FILE_TYPE_OBJ
                         : equal(value, "hsaco") ? FILE_TYPE_HSACO
                                                 : FILE_TYPE_MIR;
    return command->file_type != FILE_TYPE_MIR ||
           bad_value(FLAG_FILETYPE, value, "asm, obj or hsaco");
}

static bool set_string(const char **string, const char *value)
{
    *string = value;
    return true;
}

static bool set_action(Command *command, Action action)
{
    command->action = action;
    return true;
}

/* ---- Flags ---- */

static bool apply_flag(Command *command, FlagId id, const char *value)
{
    GcnOptOptions *options = &command->options;
    switch (id) {
    case FLAG_MCPU:
        return equal(value, "help") ? set_action(command, ACTION_LIST_GPUS)
                                    : set_string(&options->mcpu, value);
    case FLAG_MATTR:
        return add_to_list(command, LIST_MATTR, value);
    case FLAG_MTRIPLE:
        return set_string(&options->mtriple, value);
    case FLAG_MARCH:
        if (!options->mtriple)
            options->mtriple = value;
        return equal(value, "amdgcn") || equal(value, "amdgpu") || bad_value(id, value, "amdgcn");
    case FLAG_LLVM_VERSION:
        return set_count(&options->llvm_version, id, value);
    case FLAG_RUN_PASS:
    case FLAG_PASSES:
        return add_to_list(command, LIST_PASSES, value);
    case FLAG_RULES:
        return *value ? rule_files_add(options, value) : bad_value(id, value, "a file's name");
    case FLAG_START_BEFORE:
        return set_string(&command->start_before, value);
    case FLAG_AS_LLC:
        return set_switch(&options->as_llc, id, value);
    case FLAG_THREADS:
        return set_count(&options->threads, id, value);
    case FLAG_OUTPUT:
        return *value ? set_string(&command->output, value) : bad_value(id, value, "a file's name");
    case FLAG_LANGUAGE:
        return set_string(&command->language, value);
    case FLAG_FILETYPE:
        return set_file_type(command, value);
    case FLAG_SIMPLIFY_MIR:
        return set_switch(&options->simplify_mir, id, value);
    case FLAG_DIFF:
    case FLAG_DOT:
        return set_format(options, id, value);
    case FLAG_COLOR:
        return set_colour(command, value);
    case FLAG_VERIFY:
        return set_switch(&options->verify_machineinstrs, id, value);
    case FLAG_CHECK:
        return set_switch(&options->check, id, value);
    case FLAG_EQUIV:
        command->other = value;
        return set_action(command, ACTION_EQUIV);
    case FLAG_CHECK_SEED:
        return set_number(&options->check_seed, id, value);
    case FLAG_CHECK_RUNS:
        return set_count(&options->check_runs, id, value);
    case FLAG_PROVE:
        return set_switch(&options->prove, id, value);
    case FLAG_PROVE_TIMEOUT:
        return set_count(&options->prove_timeout, id, value);
    case FLAG_PROVE_QUERIES:
        options->prove = true;
        return set_string(&command->queries, value);
    case FLAG_EXPLAIN:
        return set_explain(options, value);
    case FLAG_EXPLAIN_RULE:
        return add_to_list(command, LIST_EXPLAINED, value);
    case FLAG_STATS:
        return set_stats(command, value);
    case FLAG_PRINT_AFTER_ALL:
        return set_switch(&options->print_after_all, id, value);
    case FLAG_REWRITE_LIMIT:
        options->limit_rewrites = true;
        return set_number(&options->rewrite_limit, id, value);
    case FLAG_ONLY_FUNCTION:
        return set_string(&options->only_function, value);
    case FLAG_DISABLE_RULE:
        return add_to_list(command, LIST_DISABLED, value);
    case FLAG_REDUCE:
        return *value ? set_string(&command->reduce_rule, value) : bad_value(id, value, "a rule");
    case FLAG_REDUCE_WHILE:
        return *value ? set_string(&command->reduce_command, value)
                      : bad_value(id, value, "a command");
    case FLAG_AS_TEST:
        return set_switch(&command->as_test, id, value);
    case FLAG_LIST_PASSES:
        return set_action(command, ACTION_LIST_PASSES);
    case FLAG_LIST_RULES:
        return set_action(command, ACTION_LIST_RULES);
    case FLAG_LIST_GPUS:
        return set_action(command, ACTION_LIST_GPUS);
    case FLAG_HELP:
    case FLAG_H:
        return set_action(command, ACTION_HELP);
    case FLAG_VERSION:
        return set_action(command, ACTION_VERSION);
    default: /* llc's -O levels, which matter only to llc itself */
        return true;
    }
}

static const char *flag_name_at(unsigned index)
{
    return flags[index].name;
}

bool is_flag_name(Text name)
{
    for (const Flag *flag = flags; flag->name; flag++)
        if (text_is(name, flag->name))
            return true;
    return false;
}

static bool moves_through_pipeline(const char *argument)
{
    const char *name = argument + strspn(argument, "-");
    return strncmp(name, "start-", strlen("start-")) == 0 ||
           strncmp(name, "stop-", strlen("stop-")) == 0;
}

static bool unknown_flag(const char *argument)
{
    const char *start = argument + strspn(argument, "-");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    if (moves_through_pipeline(argument))
        return complain("-%s is for llc itself; use -run-pass or -start-before", name);
    const char *meant = strlen(name) > 1 ? gcnopt_suggest(name, flag_name_at) : NULL;
    return meant ? complain("unknown flag '%s'; did you mean -%s?", argument, meant)
                 : complain("unknown flag '%s'; see -help", argument);
}

/* getopt has just read the flag, which took two words if its value stood apart. */
static void keep_for_llc(Command *command, char **argv)
{
    for (int word = optind - (optarg == argv[optind - 1] ? 2 : 1); word < optind; word++)
        command->llc_flags[command->llc_flag_count++] = argv[word];
}

static bool matters_to_llc(FlagId id)
{
    return id == FLAG_MCPU || id == FLAG_MATTR || id == FLAG_MTRIPLE || id == FLAG_MARCH ||
           id == FLAG_VERIFY || (id >= FLAG_O && id <= FLAG_O3);
}

static bool parse_flags(Command *command, int argc, char **argv)
{
    /* Any value may be attached to a switch, as in -verify-machineinstrs=0. A distinct `val` makes
     * getopt refuse an abbreviation that fits two flags. */
    enum { FIRST_VAL = 256 };
    struct option table[FLAG_COUNT + 1] = {{0}};
    for (int id = 0; id < FLAG_COUNT; id++) {
        bool needs_value = flags[id].value[0] && flags[id].value[0] != '[';
        table[id] = (struct option){.name = flags[id].name,
                                    .has_arg = needs_value ? required_argument : optional_argument,
                                    .val = FIRST_VAL + id};
    }
    for (int found; (found = getopt_long_only(argc, argv, ":j:", table, NULL)) != -1;) {
        if (found == 'j') /* as in -j4 */
            found = FIRST_VAL + FLAG_THREADS;
        if (found == ':')
            return complain("%s needs a value", argv[optind - 1]);
        if (found == '?' && moves_through_pipeline(argv[optind - 1]))
            return unknown_flag(argv[optind - 1]);
        if (found == '?' && !command->foreign_flag)
            command->foreign_flag = argv[optind - 1];
        if (found != '?' && !apply_flag(command, (FlagId)(found - FIRST_VAL), optarg))
            return false;
        if (found == '?' || matters_to_llc((FlagId)(found - FIRST_VAL)))
            keep_for_llc(command, argv);
    }
    return true;
}

static bool check_equiv_flags(const Command *command)
{
    const GcnOptOptions *options = &command->options;
    if (options->passes || options->format != GCNOPT_MIR || !equal(command->output, "-") ||
        command->file_type != FILE_TYPE_MIR)
        return complain("-equiv runs no pass and writes no output, so it takes no -run-pass, "
                        "-diff, -dot, -filetype or -o");
    if (equal(command->input, "-") && equal(command->other, "-"))
        return complain("-equiv needs two inputs, and only one can be standard input");
    return true;
}

static bool start_before(Command *command)
{
    GcnOptOptions *options = &command->options;
    if (options->passes || options->format != GCNOPT_MIR)
        return complain("-start-before names the one pass to run and writes assembly, so it takes "
                        "no -run-pass, -diff or -dot");
    options->passes = command->start_before;
    if (command->file_type == FILE_TYPE_MIR)
        command->file_type = FILE_TYPE_ASM;
    return true;
}

static bool check_llc_flags(const Command *command)
{
    const char *language =
        command->file_type == FILE_TYPE_MIR || command->start_before ? "mir" : "ir";
    if (command->language && !equal(command->language, language))
        return bad_value(FLAG_LANGUAGE, command->language, language);
    return !command->foreign_flag || command->file_type != FILE_TYPE_MIR || command->start_before ||
           unknown_flag(command->foreign_flag);
}

bool command_wants_report(const Command *command)
{
    const GcnOptOptions *options = &command->options;
    return options->stats || options->explain || options->check || options->prove ||
           options->verify_machineinstrs || options->print_after_all;
}

bool command_makes_test_case(const Command *command)
{
    return command->reduce_rule || command->reduce_command || command->as_test;
}

static bool check_test_case_flags(const Command *command)
{
    if (command->reduce_rule && command->reduce_command)
        return complain("-reduce and -reduce-while each name a goal; choose one");
    if (command->options.format != GCNOPT_MIR || command->file_type != FILE_TYPE_MIR ||
        command->action == ACTION_EQUIV)
        return complain("-reduce, -reduce-while and -as-test write MIR, so they take no -diff, "
                        "-dot, -equiv, -filetype or -start-before");
    return true;
}

/* A file of MIR has at most one IR module, so the MIR of several cannot be joined. */
static bool check_several_inputs(const Command *command)
{
    const char *first = command->input, *second = *command->more_inputs;
    bool writes_changes = command->options.format != GCNOPT_MIR;
    if (command->file_type != FILE_TYPE_MIR || command->action == ACTION_EQUIV ||
        command_makes_test_case(command))
        return complain("two input files, '%s' and '%s'; a compile, -equiv, -reduce and -as-test "
                        "take one",
                        first, second);
    if (!writes_changes && !command_wants_report(command))
        return complain("two input files, '%s' and '%s'; several give no MIR, so ask for a report, "
                        "such as -stats",
                        first, second);
    if (!writes_changes && !equal(command->output, "-") && !equal(command->output, "/dev/null"))
        return complain("several input files give no MIR to write to '%s'", command->output);
    bool overwrites = is_same_file(first, command->output);
    for (char **input = command->more_inputs; *input; input++)
        overwrites |= is_same_file(*input, command->output);
    return !overwrites || complain("'%s' is one of the input files", command->output);
}

bool is_called_llc(int argc, char **argv)
{
    return argc > 0 && equal(basename(argv[0]), "llc");
}

bool command_parse(Command *command, int argc, char **argv)
{
    *command = (Command){.input = "-", .output = "-"};
    GcnOptOptions *options = &command->options;
    options->as_llc = is_called_llc(argc, argv);
    command->llc_flags = calloc((size_t)argc + 1, sizeof *command->llc_flags);
    if (!command->llc_flags)
        return complain("out of memory");
    if (!parse_flags(command, argc, argv) || !check_llc_flags(command))
        return false;
    if (optind == argc && !command_makes_test_case(command) && options->prove &&
        options->rule_file_count && command->action == ACTION_OPTIMISE &&
        command->file_type == FILE_TYPE_MIR)
        command->action = ACTION_PROVE_RULES;
    if (optind < argc)
        command->input = argv[optind++];
    command->more_inputs = &argv[optind];
    options->several_inputs = *command->more_inputs;

    options->passes = command->lists[LIST_PASSES];
    options->mattr = command->lists[LIST_MATTR];
    options->disable_rules = command->lists[LIST_DISABLED];
    options->explain_rules = command->lists[LIST_EXPLAINED];
    if (options->explain_rules && !options->explain)
        options->explain = GCNOPT_EXPLAIN_AS_TEXT;
    if (command->start_before && !start_before(command))
        return false;
    if ((options->several_inputs && !check_several_inputs(command)) ||
        (command_makes_test_case(command) && !check_test_case_flags(command)))
        return false;
    return command->action != ACTION_EQUIV || check_equiv_flags(command);
}

void command_free(Command *command)
{
    for (List list = 0; list < LIST_COUNT; list++)
        free(command->lists[list]);
    free(command->llc_flags);
    rule_files_free(&command->options);
}
