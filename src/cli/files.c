#include "files.h"

#include "complain.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each gets /dev/null, the wrong way round for the two that must then fail. */
void occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
}

/* ---- Input ---- */

static bool cannot_read(const InputFile *input)
{
    return complain("cannot read %s: %s", input->name, strerror(errno));
}

InputFile input_unopened(const char *path)
{
    return strcmp(path, "-") == 0 ? (InputFile){"<stdin>", STDIN_FILENO} : (InputFile){path, -1};
}

static bool make_open(InputFile *input)
{
    if (input->descriptor < 0)
        input->descriptor = open(input->name, O_RDONLY | O_CLOEXEC);
    return input->descriptor >= 0;
}

bool input_open(InputFile *input, const char *path)
{
    *input = input_unopened(path);
    return make_open(input) || cannot_read(input);
}

size_t input_size(const InputFile *input)
{
    struct stat file;
    int result = input->descriptor < 0 ? stat(input->name, &file) : fstat(input->descriptor, &file);
    return result == 0 && S_ISREG(file.st_mode) ? (size_t)file.st_size : 0;
}

/* A mapping spares each thread fresh pages for its function, but counts as memory in use. Standard
 * input may have been read in part. */
const char *input_map(const InputFile *input, size_t size)
{
    enum { SMALLEST = 256 << 10, LARGEST = 8 << 20 };
    if (input->descriptor == STDIN_FILENO || size < SMALLEST || size > LARGEST)
        return NULL;
    const char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, input->descriptor, 0);
    return text == MAP_FAILED ? NULL : text;
}

ptrdiff_t input_read(void *input, char *bytes, size_t size)
{
    InputFile *file = input;
    ptrdiff_t count = make_open(file) ? read(file->descriptor, bytes, size) : -1;
    if (!count && file->descriptor > STDIN_FILENO)
        close(file->descriptor);
    return count;
}

ptrdiff_t input_read_or_complain(void *input, char *bytes, size_t size)
{
    ptrdiff_t count = input_read(input, bytes, size);
    if (count < 0)
        cannot_read(input);
    return count;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* ---- The temporary file ---- */

const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM,
                             SIGXCPU, SIGABRT, SIGBUS,  0};

/* The program's one global, because a signal handler can be given nothing else. */
static char temporary[PATH_MAX + sizeof "/.gcn-opt-XXXXXX"];

static void remove_temporary_and_die(int number)
{
    unlink(temporary);
    signal(number, SIG_DFL);
    raise(number);
}

/* Signals wait until both the file and the handlers that remove it are in place. */
static int create_temporary(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    for (const int *fatal = fatal_signals; descriptor >= 0 && *fatal; fatal++)
        if (signal(*fatal, remove_temporary_and_die) == SIG_IGN)
            signal(*fatal, SIG_IGN);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

/* The length of "a/b/" in "a/b/c". */
static int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static FILE *open_temporary(const char *destination, mode_t mode)
{
    snprintf(temporary, sizeof temporary, "%.*s.gcn-opt-XXXXXX", directory_length(destination),
             destination);
    int descriptor = create_temporary();
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        unlink(temporary);
    return stream;
}

/* ---- Output ---- */

static bool cannot_write(const OutputFile *output)
{
    return complain("cannot write %s: %s", output->name, strerror(errno));
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == file->st_dev &&
           open.st_ino == file->st_ino;
}

/* Finds the file that a chain of symbolic links ends at. Unlike with realpath, it need not exist.
 * The caller's stat has ruled out a loop. A link of /proc ends the chain: it stands for an open
 * file, which may have no name. */
static bool follow_links(char destination[PATH_MAX], const char *path, bool *is_of_proc)
{
    char link[PATH_MAX];
    struct stat proc, each;
    snprintf(destination, PATH_MAX, "%s", path);
    for (ssize_t length; (length = readlink(destination, link, sizeof link)) > 0;) {
        *is_of_proc = lstat(destination, &each) == 0 && stat("/proc/self", &proc) == 0 &&
                      each.st_dev == proc.st_dev;
        if (*is_of_proc)
            break;
        int kept = link[0] == '/' ? 0 : directory_length(destination);
        if (kept + length >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(destination + kept, link, (size_t)length);
        destination[kept + length] = '\0';
    }
    return true;
}

/* Writes through the descriptor itself, so that its position holds, and its appending. */
static FILE *open_descriptor(const char *link, const struct stat *file)
{
    int descriptor = (int)strtol(link + directory_length(link), NULL, 10);
    return is_open_as(descriptor, file) ? fdopen(dup(descriptor), "w") : fopen(link, "a");
}

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static FILE *open_stream(OutputFile *output, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0, is_of_proc = false;
    char destination[PATH_MAX];
    if ((!exists && errno != ENOENT) || !follow_links(destination, path, &is_of_proc))
        return NULL;
    if (exists && is_open_as(STDOUT_FILENO, &old) && !S_ISCHR(old.st_mode))
        return stdout;
    if (exists && is_open_as(STDERR_FILENO, &old) && S_ISREG(old.st_mode))
        return fdopen(dup(STDERR_FILENO), "w");
    if (exists && is_of_proc)
        return open_descriptor(destination, &old);
    if (exists && !S_ISREG(old.st_mode))
        return fopen(path, "w");
    if (exists && access(path, W_OK) != 0)
        return NULL;
    memcpy(output->destination, destination, strlen(destination) + 1);
    return open_temporary(destination, exists ? old.st_mode & ACCESSPERMS : mode_of_new_file());
}

bool output_open(OutputFile *output, const char *path)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error, like a full disk */
    bool standard = strcmp(path, "-") == 0;
    output->name = standard ? "standard output" : path;
    output->destination[0] = '\0';
    output->stream = standard ? stdout : open_stream(output, path);
    if (!output->stream)
        return cannot_write(output);
    setvbuf(output->stream, output->buffer, _IOFBF, sizeof output->buffer);
    return true;
}

bool output_write(void *output, const char *bytes, size_t size)
{
    const OutputFile *file = output;
    return fwrite(bytes, 1, size, file->stream) == size || cannot_write(file);
}

bool output_commit(OutputFile *output)
{
    bool replaces = output->destination[0];
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream);
    if (fclose(output->stream) == 0 && whole &&
        (!replaces || rename(temporary, output->destination) == 0))
        return true;
    cannot_write(output);
    if (replaces)
        unlink(temporary);
    return false;
}

void output_abandon(OutputFile *output)
{
    fclose(output->stream);
    if (output->destination[0])
        unlink(temporary);
}
