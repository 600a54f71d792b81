#include "stand_in.h"

#include "complain.h"
#include "isa/families.h"
#include "real_llc.h"
#include "report/writer.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Why a line is llc's; empty if it is ours. */
typedef struct Reason {
    char text[512];
} Reason;

/* ---- The flags ---- */

/* llc has these too. We do what it does with the first two lists, and something else with the last.
 */
#define PASS_FLAGS "run-pass passes start-before"
#define SHARED_FLAGS "mcpu mattr mtriple march O O0 O1 O2 O3 o x simplify-mir verify-machineinstrs"
#define RIVAL_FLAGS "filetype stats print-after-all color help h version"

/* Empty if the word is no flag. */
static Text flag_in(const char *word)
{
    size_t dashes = strspn(word, "-");
    return (Text){word + dashes, dashes ? strcspn(word + dashes, "=") : 0};
}

static bool has_flag_that_llc_lacks(char **argv)
{
    for (char **word = argv + 1; *word; word++)
        if (is_flag_name(flag_in(*word)) &&
            !name_matches(flag_in(*word), PASS_FLAGS " " SHARED_FLAGS " " RIVAL_FLAGS))
            return true;
    return false;
}

/* False if they leave the line to llc. What -run-pass=none tests is llc's reading and printing. */
static bool judge_flags(char **argv, Reason *reason)
{
    bool names_pass = false, names_none = false;
    for (char **word = argv + 1; *word; word++) {
        Text flag = flag_in(*word);
        if (name_matches(flag, PASS_FLAGS)) {
            const char *value = *text_end(flag) ? text_end(flag) + 1 : word[1];
            bool is_none = value && strcmp(value, "none") == 0;
            names_none |= is_none;
            names_pass |= !is_none;
        } else if (flag.length && !name_matches(flag, SHARED_FLAGS)) {
            snprintf(reason->text, sizeof reason->text, "-%.*s is for llc", TEXT_ARGS(flag));
            return false;
        }
    }
    if (names_pass || (names_none && !real_llc_exists()))
        return true;
    *reason = (Reason){"it names no pass"};
    return false;
}

/* ---- The trial ---- */

/* An exit status of the trial, after which neither we nor llc may go on. */
enum { INPUT_LOST = 3 };

static bool copy_standard_input(int copy)
{
    char bytes[1 << 16];
    ssize_t count;
    while ((count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0)
        if (write(copy, bytes, (size_t)count) != count)
            return false;
    return !count;
}

static bool read_from_start(int copy)
{
    return lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, STDIN_FILENO) >= 0;
}

/* The command, with no rewrite and no output. A pipe that has a name can be read only once, so it
 * is taken on trust. */
static GcnOptStatus try_command(int argc, char **argv, Runner *run, int input_copy)
{
    Command command;
    if (!command_parse(&command, argc, argv))
        return GCNOPT_FAILED;
    struct stat file;
    if (strcmp(command.input, "-") == 0) {
        if (!copy_standard_input(input_copy) || !read_from_start(input_copy))
            _exit(INPUT_LOST);
    } else if (stat(command.input, &file) == 0 && !S_ISREG(file.st_mode)) {
        command.input = "/dev/null";
    }
    command.output = "/dev/null";
    command.file_type = FILE_TYPE_MIR;
    command.options.resumable = command.start_before;
    command.options.limit_rewrites = true;
    return run(&command);
}

static void take_first_error(int messages, Reason *reason)
{
    char bytes[1 << 14];
    ssize_t count = pread(messages, bytes, sizeof bytes, 0);
    *reason = (Reason){"gcn-opt cannot read it"};
    for (Text rest = {bytes, count > 0 ? (size_t)count : 0}; rest.length;) {
        Text line = text_split(&rest, '\n');
        if (text_contains(line, TEXT("error: "))) {
            text_strip_prefix(&line, TEXT("gcn-opt: error: "));
            snprintf(reason->text, sizeof reason->text, "%.*s", TEXT_ARGS(line));
            return;
        }
    }
}

/* Gives a reason unless we know the passes, the GPU and all of the input. The trial has a process
 * of its own, so that it leaves no message and the arguments stay in their order. False after a
 * complaint. */
static bool judge_by_trial(int argc, char **argv, Runner *run, Reason *reason)
{
    int input_copy = memfd_create("input", MFD_CLOEXEC), status;
    int messages = memfd_create("messages", MFD_CLOEXEC);
    signal(SIGCHLD, SIG_DFL);
    pid_t child = input_copy >= 0 && messages >= 0 ? fork() : -1;
    if (child == 0) {
        dup2(messages, STDERR_FILENO);
        _exit((int)try_command(argc, argv, run, input_copy));
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 ||
        (lseek(input_copy, 0, SEEK_END) > 0 && !read_from_start(input_copy)))
        return complain("cannot try the input: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return complain("cannot try the input: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == INPUT_LOST)
        return complain("cannot read and keep standard input");
    if (status)
        take_first_error(messages, reason);
    close(input_copy);
    close(messages);
    return true;
}

/* ---- The log ---- */

static void log_field(FILE *log, char separator, const char *field)
{
    char printable[PATH_MAX];
    snprintf(printable, sizeof printable, "%s", field);
    replace_controls(printable, strlen(printable), "");
    fprintf(log, "%c%s", separator, printable);
}

/* A line is appended in one write, so tests that run side by side can share the file. */
static bool log_verdict(char **argv, const Reason *reason)
{
    const char *name = getenv("GCNOPT_LLC_LOG");
    if (!name || !*name)
        return true;
    FILE *log = fopen(name, "ae");
    if (log) {
        fputs(*reason->text ? "llc" : "gcn-opt", log);
        for (char **word = argv + 1; *word; word++)
            log_field(log, word == argv + 1 ? '\t' : ' ', *word);
        if (*reason->text)
            log_field(log, '\t', reason->text);
        fputc('\n', log);
    }
    return (log && fclose(log) == 0) || complain("cannot write %s: %s", name, strerror(errno));
}

bool stand_in_keeps(int argc, char **argv, Runner *run)
{
    Reason reason = {""};
    if (!real_llc_was_us()) {
        bool needs_trial = !has_flag_that_llc_lacks(argv) && judge_flags(argv, &reason);
        if ((needs_trial && !judge_by_trial(argc, argv, run, &reason)) ||
            !log_verdict(argv, &reason))
            return false;
        if (!*reason.text)
            return true;
    }
    real_llc_exec(argv);
    return false;
}
