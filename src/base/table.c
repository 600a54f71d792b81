#include "base/table.h"

/* The key's entry, or the free one where it would go. */
static inline TableEntry *find(const Table *table, Text key, uint32_t hash)
{
    for (uint32_t slot = hash;; slot++) {
        TableEntry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && text_equal((Text){entry->key, entry->length}, key)))
            return entry;
    }
}

/* A small table is kept sparse and grows in long steps, since those are used the most. */
static bool is_small(const Table *table)
{
    return table->count < 256;
}

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = !old.capacity ? 16 : old.capacity * (is_small(&old) ? 4 : 2);
    table->entries = ARENA_ARRAY(arena, TableEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        TableEntry entry = old.entries[i];
        if (entry.key)
            *find(table, (Text){entry.key, entry.length}, entry.hash) = entry;
    }
}

void *table_get(const Table *table, Text key)
{
    return table->count ? find(table, key, (uint32_t)text_hash(0, key))->value : NULL;
}

void table_put(Arena *arena, Table *table, Text key, void *value)
{
    if ((is_small(table) ? 4 : 2) * table->count >= table->capacity)
        grow(arena, table);
    uint32_t hash = (uint32_t)text_hash(0, key);
    TableEntry *entry = find(table, key, hash);
    table->count += !entry->key;
    *entry = (TableEntry){key.start ? key.start : "", (uint32_t)key.length, hash, value};
}
