#include "heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, HEAP = 30 << 20 };

/* It grows the heap, and gives back all but what lies before the first huge page. */
void *heap_use_huge_pages(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_THRESHOLD, HEAP + HUGE_PAGE);
    char *start = malloc(HEAP);
    if (!start)
        return NULL;
    size_t gap = HUGE_PAGE - (uintptr_t)start % HUGE_PAGE;
    madvise(start + gap, HEAP - HUGE_PAGE, MADV_HUGEPAGE); /* only a hint */
    char *kept = realloc(start, gap);
    return kept ? kept : start;
}
