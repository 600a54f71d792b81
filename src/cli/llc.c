#include "llc.h"

#include "complain.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0, or the number of the error. */
static int start(pid_t *child, const char *const *argv, FILE *input, FILE *output)
{
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    int error = posix_spawn_file_actions_adddup2(&streams, fileno(input), STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&streams, fileno(output), STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(child, argv[0], &streams, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&streams);
    return error;
}

bool finish_with_llc(const Command *command, FILE *mir, FILE *assembly)
{
    if (fseek(mir, 0, SEEK_SET) != 0)
        return complain("cannot write the MIR for llc: %s", strerror(errno));

    const char *named = getenv("GCNOPT_LLC"), *llc = named && *named ? named : "llc-22";
    enum { OWN_WORDS = 5 };
    const char *argv[OWN_WORDS + MOST_LLC_WORDS + 1] = {llc, "-x=mir", "-o=-", "-start-after",
                                                        command->start_before};
    memcpy(argv + OWN_WORDS, command->llc_words, sizeof command->llc_words);

    pid_t child;
    int status, error = start(&child, argv, mir, assembly);
    if (error)
        return complain("-start-before needs llc, but %s cannot be run: %s; set GCNOPT_LLC", llc,
                        strerror(error));
    return (waitpid(child, &status, 0) == child && status == 0) ||
           complain("%s failed to finish the compile", llc);
}
