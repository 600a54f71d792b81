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

/* The contents of the next section that has any to load. Empty after the last. */
static Text next_loaded(Object *object)
{
    while (object->next_section < object->header.e_shnum) {
        Elf64_Shdr section;
        memcpy(&section,
               object->file.start + object->header.e_shoff +
                   object->next_section++ * sizeof section,
               sizeof section);
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOBITS && section.sh_size &&
            holds(object->file, section.sh_offset, section.sh_size))
            return (Text){object->file.start + section.sh_offset, section.sh_size};
    }
    return (Text){0};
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
