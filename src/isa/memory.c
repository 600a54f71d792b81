/* Reads the name of a memory instruction, one word at a time. */
#include "isa/memory.h"

#include "base/vector.h"
#include "isa/families.h"

static unsigned field_if(bool has_it, MemoryField field)
{
    return (unsigned)has_it << field;
}

static unsigned field(MemoryField which)
{
    return field_if(true, which);
}

static MemoryFormat format_of(Text name)
{
    static const char *const names[FORMAT_COUNT] = {
        [FORMAT_SMEM] = "S_LOAD_* S_STORE_* S_BUFFER_LOAD_* S_BUFFER_STORE_*",
        [FORMAT_BUFFER] = "BUFFER_* TBUFFER_*",
        [FORMAT_FLAT] = "FLAT_*",
        [FORMAT_GLOBAL] = "GLOBAL_*",
        [FORMAT_SCRATCH] = "SCRATCH_*",
        [FORMAT_DS] = "DS_*",
        [FORMAT_IMAGE] = "IMAGE_*",
        [FORMAT_SPILL] = "SI_SPILL_*",
    };
    for (MemoryFormat format = FORMAT_SMEM; format < FORMAT_COUNT; format++)
        if (name_matches(name, names[format]))
            return format;
    return FORMAT_NONE;
}

static AccessKind kind_of(Text name)
{
    if (name_has_word(name, "ATOMIC"))
        return ACCESS_ATOMIC;
    if (name_has_word(name, "STORE WRITE WRITE2 WRITE2ST64 SAVE"))
        return ACCESS_STORE;
    return name_has_word(name, "LOAD READ READ2 READ2ST64 RESTORE") ? ACCESS_LOAD : ACCESS_OTHER;
}

static BufferMode buffer_mode_of(Text name)
{
    static const char *const words[] = {[BUFFER_OFFEN] = "OFFEN",
                                        [BUFFER_IDXEN] = "IDXEN",
                                        [BUFFER_BOTHEN] = "BOTHEN",
                                        [BUFFER_ADDR64] = "ADDR64"};
    for (BufferMode mode = BUFFER_OFFEN; mode <= BUFFER_ADDR64; mode++)
        if (name_has_word(name, words[mode]))
            return mode;
    return BUFFER_OFFSET;
}

/* The 64 of SI_SPILL_AV64_SAVE, in bytes. */
static uint8_t spilled_bytes(Text name)
{
    unsigned bits = 0;
    for (size_t i = 0; i < name.length; i++)
        if (name.start[i] >= '0' && name.start[i] <= '9')
            bits = 10 * bits + (unsigned)(name.start[i] - '0');
    return bits <= 1024 ? (uint8_t)(bits / 8) : 0;
}

static uint8_t bytes_of(Text name)
{
    static const struct {
        const char *words;
        uint8_t bytes;
    } sizes[] = {
        /* These convert, transpose, add a status word, go to LDS or do more than load. */
        {"ATOMIC FORMAT TR* TFE LDS MONITOR", 0},
        {"BYTE UBYTE SBYTE B8 U8 I8", 1},
        {"SHORT USHORT SSHORT B16 U16 I16", 2},
        {"DWORD B32", 4},
        {"DWORDX2 B64", 8},
        {"DWORDX3 B96", 12},
        {"DWORDX4 B128", 16},
        {"DWORDX8", 32},
        {"DWORDX16", 64},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (name_has_word(name, sizes[i].words))
            return sizes[i].bytes;
    return 0;
}

/* The fields that make the address, and those that only this format has. */
static unsigned format_fields(const MemoryOp *op, Text name)
{
    const unsigned usual = field(MEMORY_OFFSET) | field(MEMORY_CACHE_POLICY);
    bool is_pair = name_has_word(name, "READ2* WRITE2*");
    switch (op->format) {
    case FORMAT_SMEM:
        return field(name_has_word(name, "BUFFER") ? MEMORY_DESCRIPTOR : MEMORY_SADDR) |
               field_if(name_has_word(name, "SGPR"), MEMORY_SOFFSET) |
               field_if(name_has_word(name, "IMM"), MEMORY_OFFSET) | field(MEMORY_CACHE_POLICY);
    case FORMAT_BUFFER:
        return usual | field(MEMORY_DESCRIPTOR) | field(MEMORY_SOFFSET) |
               field_if(op->mode != BUFFER_OFFSET, MEMORY_VADDR) |
               field_if(name_has_word(name, "TBUFFER"), MEMORY_DATA_FORMAT) |
               field_if(op->kind != ACCESS_ATOMIC, MEMORY_SWIZZLE);
    case FORMAT_SCRATCH:
        return usual | field_if(!name_has_word(name, "SADDR ST"), MEMORY_VADDR) |
               field_if(name_has_word(name, "SADDR SVS"), MEMORY_SADDR);
    case FORMAT_DS:
        return field(MEMORY_VADDR) | field(MEMORY_OFFSET) | field(MEMORY_GDS) |
               field_if(is_pair, MEMORY_OFFSET1) |
               field_if(is_pair && op->kind == ACCESS_STORE, MEMORY_DATA1);
    case FORMAT_SPILL: /* an SGPR's slot is not yet known to be in memory */
        return field(MEMORY_SADDR) |
               (name_matches(name, "SI_SPILL_S*") ? 0
                                                  : field(MEMORY_SOFFSET) | field(MEMORY_OFFSET));
    default:
        return usual | field(MEMORY_VADDR) | field_if(name_has_word(name, "SADDR"), MEMORY_SADDR);
    }
}

static bool has_known_fields(const MemoryOp *op, Text name)
{
    if (op->kind == ACCESS_OTHER || op->format == FORMAT_IMAGE)
        return false;
    return !name_has_word(name, "ADDTID SRC2 PARAM DIRECT ASYNC WWM") &&
           !(op->format == FORMAT_DS && op->kind == ACCESS_ATOMIC);
}

MemoryOp memory_op_named(Text name)
{
    MemoryOp op = {.format = (uint8_t)format_of(name)};
    if (!op.format)
        return op;
    op.kind = (uint8_t)kind_of(name);
    op.mode = (uint8_t)buffer_mode_of(name);
    if (name_has_word(name, "D16 t16"))
        op.d16 = name_has_word(name, "HI") ? D16_HIGH : D16_LOW;
    if (!has_known_fields(&op, name))
        return op;

    op.bytes = op.format == FORMAT_SPILL ? spilled_bytes(name) : bytes_of(name);
    op.is_signed = name_has_word(name, "SBYTE SSHORT I8 I16");
    bool keeps_half = op.kind == ACCESS_LOAD && op.d16 && op.bytes && !name_has_word(name, "t16");
    op.fields =
        (uint16_t)(format_fields(&op, name) | field_if(keeps_half, MEMORY_PRESERVED) |
                   field_if(op.kind != ACCESS_LOAD && !name_has_word(name, "LDS"), MEMORY_DATA));
    op.stride = 1;
    if (memory_op_has(&op, MEMORY_OFFSET1))
        op.stride = (uint16_t)(op.bytes * (name_has_word(name, "READ2ST64 WRITE2ST64") ? 64 : 1));
    return op;
}
