/* bench-library GPU PASSES FILE: optimises a file that is already in memory through the C API, and
 * prints the CPU seconds that took. */
#include <gcnopt/gcnopt.h>

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

static bool count_bytes(void *context, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)context += size;
    return true;
}

int main(int argc, char **argv)
{
    struct stat file;
    int descriptor = argc == 4 ? open(argv[3], O_RDONLY) : -1;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return 1;
    GcnOptInput input = {.name = argv[3], .length = (size_t)file.st_size};
    input.text = mmap(NULL, input.length, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
    if (input.text == MAP_FAILED)
        return 1;

    size_t printed = 0;
    const GcnOptOptions options = {.mcpu = argv[1], .passes = argv[2]};
    clock_t start = clock();
    GcnOpt *opt =
        gcnopt_open(&options, input, (GcnOptOutput){.write = count_bytes, .context = &printed});
    while (gcnopt_next_function(opt)) {
        gcnopt_run_passes(opt);
        gcnopt_print(opt);
    }
    if (gcnopt_close(opt) != GCNOPT_OK || !printed)
        return 1;
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
