/* The program's heap. */
#ifndef GCNOPT_CLI_HEAP_H
#define GCNOPT_CLI_HEAP_H

/* Asks that the next few dozen megabytes that any thread takes from malloc lie in huge pages. A
 * fresh small page costs more than the work that is done on it, and one huge page as much as 64 small
 * ones. The result is to be freed once they have been taken. */
void *heap_use_huge_pages(void);

#endif
