/* A hash table from text to a pointer. It borrows its keys. A zeroed table is empty. */
#ifndef GCNOPT_BASE_TABLE_H
#define GCNOPT_BASE_TABLE_H

#include "base/text.h"

#include <stdint.h>

typedef struct TableEntry {
    const char *key;
    uint32_t length, hash;
    void *value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

/* NULL if the key is absent. */
void *table_get(const Table *table, Text key);
OUT_OF_LINE void table_put(Arena *arena, Table *table, Text key, void *value);

#endif
