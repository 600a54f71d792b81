#include "base/table.h"

#include "base/bits.h"

/* A text's last 8 bytes, or all of a shorter one, from loads that may overlap. */
static inline uint64_t last_word(Text text)
{
    uint64_t word = 0;
    uint32_t low, high;
    if (text.length >= sizeof word) {
        memcpy(&word, text_end(text) - sizeof word, sizeof word);
    } else if (text.length >= sizeof low) {
        memcpy(&low, text.start, sizeof low);
        memcpy(&high, text_end(text) - sizeof high, sizeof high);
        word = (uint64_t)high << 32 | low;
    } else {
        for (size_t i = 0; i < text.length; i++)
            word = word << 8 | (unsigned char)text.start[i];
    }
    return word;
}

static inline uint32_t hash_text(Text text)
{
    uint64_t hash = text.length, word;
    for (size_t done = 0; done + sizeof word < text.length; done += sizeof word) {
        memcpy(&word, text.start + done, sizeof word);
        hash = hash_mix(hash, word);
    }
    return (uint32_t)hash_mix(hash, last_word(text));
}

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

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->entries = ARENA_ARRAY(arena, TableEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        TableEntry entry = old.entries[i];
        if (entry.key)
            *find(table, (Text){entry.key, entry.length}, entry.hash) = entry;
    }
}

void *table_get(const Table *table, Text key)
{
    return table->count ? find(table, key, hash_text(key))->value : NULL;
}

void table_put(Arena *arena, Table *table, Text key, void *value)
{
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    uint32_t hash = hash_text(key);
    TableEntry *entry = find(table, key, hash);
    table->count += !entry->key;
    *entry = (TableEntry){key.start ? key.start : "", (uint32_t)key.length, hash, value};
}
