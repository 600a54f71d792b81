/* The files of -rules. Each is read whole and once, since a compile opens several sessions. */
#ifndef GCNOPT_CLI_RULE_FILES_H
#define GCNOPT_CLI_RULE_FILES_H

#include <gcnopt/gcnopt.h>

/* Adds it to the options. False after a complaint. */
bool rule_files_add(GcnOptOptions *options, const char *path);
void rule_files_free(GcnOptOptions *options);

#endif
