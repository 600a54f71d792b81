#include "compile/object.h"

#include <elf.h>

typedef struct Object {
    Text file;
    Elf64_Ehdr header;
    unsigned next_section;
} Object;

static bool holds(Text file, uint64_t offset, uint64_t size)
{
    return offset <= file.length && size <= file.length - offset;
}

static bool open_object(Object *object, Text file)
{
    *object = (Object){.file = file};
    if (!holds(file, 0, sizeof object->header) || !text_starts_with(file, TEXT(ELFMAG)))
        return false;
    memcpy(&object->header, file.start, sizeof object->header);
    return object->header.e_shnum &&
           holds(file, object->header.e_shoff, object->header.e_shnum * sizeof(Elf64_Shdr));
}

/* All zero if there is no such section, or the file does not hold it. */
static Elf64_Shdr section_at(const Object *object, unsigned index)
{
    Elf64_Shdr section = {0};
    if (index < object->header.e_shnum)
        memcpy(&section, object->file.start + object->header.e_shoff + index * sizeof section,
               sizeof section);
    return holds(object->file, section.sh_offset, section.sh_size) ? section : (Elf64_Shdr){0};
}

/* The contents of the next section that has any to load. Empty after the last. */
static Text next_loaded(Object *object)
{
    while (object->next_section < object->header.e_shnum) {
        Elf64_Shdr section = section_at(object, object->next_section++);
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOBITS && section.sh_size)
            return (Text){object->file.start + section.sh_offset, section.sh_size};
    }
    return (Text){0};
}

/* Where in the file the kernel descriptor lies that a symbol names; 0 if it names none. */
static uint64_t descriptor_of(const Object *object, Elf64_Shdr names, Elf64_Sym symbol)
{
    enum { DESCRIPTOR_SIZE = 64 };
    Elf64_Shdr home = section_at(object, symbol.st_shndx);
    if (symbol.st_name >= names.sh_size || home.sh_size < DESCRIPTOR_SIZE ||
        symbol.st_value > home.sh_size - DESCRIPTOR_SIZE)
        return 0;
    const char *start = object->file.start + names.sh_offset + symbol.st_name;
    Text name = {start, strnlen(start, names.sh_size - symbol.st_name)};
    return text_strip_suffix(&name, TEXT(".kd")) ? home.sh_offset + symbol.st_value : 0;
}

Text object_without_sgpr_counts(Arena *arena, Text file)
{
    enum { PGM_RSRC1 = 48, SGPR_COUNT = 0xf << 6 };
    Object object;
    if (!open_object(&object, file))
        return file;
    char *copy = memcpy(arena_take(arena, file.length), file.start, file.length);
    for (unsigned i = 0; i < object.header.e_shnum; i++) {
        Elf64_Shdr table = section_at(&object, i);
        Elf64_Sym symbol;
        for (size_t n = 0; table.sh_type == SHT_SYMTAB && n < table.sh_size / sizeof symbol; n++) {
            memcpy(&symbol, file.start + table.sh_offset + n * sizeof symbol, sizeof symbol);
            uint64_t at = descriptor_of(&object, section_at(&object, table.sh_link), symbol);
            if (!at)
                continue;
            uint32_t word;
            memcpy(&word, copy + at + PGM_RSRC1, sizeof word);
            word &= ~(uint32_t)SGPR_COUNT;
            memcpy(copy + at + PGM_RSRC1, &word, sizeof word);
        }
    }
    return (Text){copy, file.length};
}

bool objects_load_alike(Text a, Text b)
{
    Object first, second;
    if (!open_object(&first, a) || !open_object(&second, b) ||
        memcmp(first.header.e_ident, second.header.e_ident, EI_NIDENT) != 0 ||
        first.header.e_flags != second.header.e_flags)
        return false;
    for (;;) {
        Text contents = next_loaded(&first);
        if (!text_equal(contents, next_loaded(&second)))
            return false;
        if (!contents.length)
            return true;
    }
}
