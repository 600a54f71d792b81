/* What the name of a memory instruction says: what it does, how wide, and with which operands. */
#ifndef GCNOPT_ISA_MEMORY_H
#define GCNOPT_ISA_MEMORY_H

#include "base/text.h"

typedef enum MemoryFormat {
    FORMAT_NONE,
    FORMAT_SMEM,
    FORMAT_BUFFER, /* MUBUF and MTBUF */
    FORMAT_FLAT,
    FORMAT_GLOBAL,
    FORMAT_SCRATCH,
    FORMAT_DS,
    FORMAT_IMAGE,
    FORMAT_SPILL, /* the register allocator's SI_SPILL_*_SAVE and _RESTORE */
    FORMAT_COUNT
} MemoryFormat;

typedef enum AccessKind { ACCESS_OTHER, ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

/* The sources of a memory instruction. What it loads is dst[0]. */
typedef enum MemoryField {
    MEMORY_DATA,
    MEMORY_DATA1, /* DS_WRITE2's second element */
    MEMORY_VADDR, /* beside a 64-bit MEMORY_SADDR, an unsigned 32-bit offset */
    MEMORY_SADDR, /* of a spill, its slot */
    MEMORY_DESCRIPTOR,
    MEMORY_SOFFSET,
    MEMORY_OFFSET,
    MEMORY_OFFSET1,     /* of the second element of DS_READ2 or DS_WRITE2 */
    MEMORY_DATA_FORMAT, /* MTBUF's */
    MEMORY_CACHE_POLICY,
    MEMORY_SWIZZLE,
    MEMORY_GDS,
    MEMORY_PRESERVED, /* the register whose other half a D16 load keeps */
    MEMORY_FIELD_COUNT
} MemoryField;

/* What a buffer access has in MEMORY_VADDR. */
typedef enum BufferMode {
    BUFFER_OFFSET, /* it has none */
    BUFFER_OFFEN,
    BUFFER_IDXEN,
    BUFFER_BOTHEN, /* an index, then an offset */
    BUFFER_ADDR64,
} BufferMode;

/* The half of a register that the data is in, if it is no more than a half. */
typedef enum D16 { D16_NONE, D16_LOW, D16_HIGH } D16;

/* A zeroed one is no memory instruction. */
typedef struct MemoryOp {
    uint8_t format;  /* MemoryFormat */
    uint8_t kind;    /* AccessKind */
    uint8_t mode;    /* BufferMode */
    uint8_t d16;     /* D16 */
    uint8_t bytes;   /* of one element. 0 unless it is a load or store that only moves bytes */
    bool is_signed;  /* a load of under four bytes extends the sign, and not with zeros */
    uint16_t stride; /* the bytes that one unit of a DS offset stands for */
    uint16_t fields; /* a bit for each MemoryField that it has; none if they are not known */
} MemoryOp;

MemoryOp memory_op_named(Text name);

static inline bool memory_op_has(const MemoryOp *op, MemoryField field)
{
    return op->fields >> field & 1;
}

#endif
