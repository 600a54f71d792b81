#include "rule_files.h"

#include "complain.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It stops once the file is plainly too large, and leaves that for the library to say. */
static bool read_whole(InputFile *input, GcnOptRuleFile *file)
{
    for (size_t capacity = 0; file->length <= GCNOPT_LARGEST_RULE_FILE;) {
        if (file->length == capacity) {
            capacity = capacity ? 2 * capacity : BUFSIZ;
            char *larger = realloc((char *)file->text, capacity);
            if (!larger)
                return complain("out of memory");
            file->text = larger;
        }
        ptrdiff_t count =
            input_read(input, (char *)file->text + file->length, capacity - file->length);
        if (count <= 0)
            return !count;
        file->length += (size_t)count;
    }
    return true;
}

bool rule_files_add(GcnOptOptions *options, const char *path)
{
    GcnOptRuleFile *files = reallocarray((GcnOptRuleFile *)options->rule_files,
                                         options->rule_file_count + 1, sizeof *files);
    if (!files)
        return complain("out of memory");
    options->rule_files = files;
    InputFile input;
    if (!input_open(&input, path))
        return false;
    GcnOptRuleFile *file = &files[options->rule_file_count++];
    *file = (GcnOptRuleFile){input.name};
    bool is_read = read_whole(&input, file);
    if (strcmp(path, "-") != 0)
        close(input.descriptor);
    return is_read;
}

void rule_files_free(GcnOptOptions *options)
{
    for (size_t i = 0; i < options->rule_file_count; i++)
        free((char *)options->rule_files[i].text);
    free((GcnOptRuleFile *)options->rule_files);
}
