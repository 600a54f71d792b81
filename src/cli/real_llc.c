/* No look at a file can tell that it leads back to us, since it may be a script. So each candidate
 * is started with the number tried so far in its environment, and one that is us goes on to the
 * next.
 */
#include "real_llc.h"

#include "base/text.h"
#include "complain.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIED "GCNOPT_LLC_TRIED"

/* A wrapper that lengthens the path would otherwise make candidates for ever. */
enum { MOST_CANDIDATES = 32 };

typedef struct Search {
    unsigned long to_skip;
    char path[PATH_MAX];
} Search;

static bool is_next_candidate(Search *search, Text folder, const char *name)
{
    struct stat file;
    int length = snprintf(search->path, sizeof search->path, "%.*s%s%s", TEXT_ARGS(folder),
                          folder.length ? "/" : "", name);
    return length < PATH_MAX && stat(search->path, &file) == 0 && S_ISREG(file.st_mode) &&
           access(search->path, X_OK) == 0 && search->to_skip-- == 0;
}

static bool find_named(Search *search, const char *name)
{
    if (strchr(name, '/'))
        return is_next_candidate(search, TEXT(""), name);
    const char *path = getenv("PATH");
    for (Text folders = text_of(path ? path : "/bin:/usr/bin"); folders.length;)
        if (is_next_candidate(search, text_split(&folders, ':'), name))
            return true;
    return false;
}

static unsigned long tried_count(void)
{
    return real_llc_was_us() ? strtoul(getenv(TRIED), NULL, 10) : 0;
}

static bool find(Search *search)
{
    const char *named = getenv("GCNOPT_LLC");
    search->to_skip = tried_count();
    if (search->to_skip >= MOST_CANDIDATES)
        return false;
    return named && *named ? find_named(search, named)
                           : find_named(search, "llc-22") || find_named(search, "llc");
}

bool real_llc_was_us(void)
{
    return getenv(TRIED);
}

bool real_llc_exists(void)
{
    Search search;
    return find(&search);
}

void real_llc_exec(char **argv)
{
    Search search;
    if (!find(&search)) {
        complain("this command line is for the real llc, and %s; install llvm-22, or set "
                 "GCNOPT_LLC to it",
                 real_llc_was_us() ? "every llc that was found leads back to gcn-opt"
                                   : "none was found");
        return;
    }
    char count[sizeof "18446744073709551615"];
    snprintf(count, sizeof count, "%lu", tried_count() + 1);
    if (setenv(TRIED, count, true) == 0)
        execv(search.path, argv);
    complain("cannot run %s: %s", search.path, strerror(errno));
}
