/* The command line. */
#ifndef GCNOPT_CLI_FLAGS_H
#define GCNOPT_CLI_FLAGS_H

#include "base/text.h"
#include "compile/compile.h"

#include <stdio.h>

typedef enum Action {
    ACTION_OPTIMISE,
    ACTION_EQUIV,
    ACTION_PROVE_RULES,
    ACTION_LIST_PASSES,
    ACTION_LIST_RULES,
    ACTION_LIST_GPUS,
    ACTION_HELP,
    ACTION_VERSION,
} Action;

typedef enum Colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } Colour;

/* The flags that may be given more than once, and add up. */
typedef enum List { LIST_PASSES, LIST_MATTR, LIST_DISABLED, LIST_EXPLAINED, LIST_COUNT } List;

typedef struct Command {
    Action action;
    const char *input, *output; /* "-" for the standard ones */
    char **more_inputs;         /* those after the first; ends in NULL */
    const char *other;          /* of -equiv */
    const char *queries;        /* of -prove-queries */
    Colour colour;
    GcnOptOptions options;
    char *lists[LIST_COUNT]; /* what `options` points to */

    bool stats_as_json, as_test;
    const char *reduce_rule, *reduce_command;

    FileType file_type;
    const char *start_before;
    const char *language;   /* of -x */
    const char **llc_flags; /* those that llc needs, as they were given; ends in NULL */
    size_t llc_flag_count;
    const char *foreign_flag; /* the first that is not ours, and so needs an llc to take it */
} Command;

bool is_called_llc(int argc, char **argv);
bool is_flag_name(Text name);

/* False after a complaint. Either way, the command is then to be freed. */
bool command_parse(Command *command, int argc, char **argv);
void command_free(Command *command);

/* Whether it asks for something on standard error. */
bool command_wants_report(const Command *command);

/* Whether the output is the input, reduced or made a test. */
bool command_makes_test_case(const Command *command);

void print_help(FILE *out);

#endif
