/* Where each byte of a 32-bit value comes from. Every selection, and every shift, mask and field
 * extract that SDWA can stand in for, moves whole bytes and fills the rest with zeros or a sign. To
 * compose two, follow each byte through both, and look for a selection with that effect. */
#ifndef GCNOPT_PASSES_SDWA_BYTES_H
#define GCNOPT_PASSES_SDWA_BYTES_H

#include "analysis/provenance.h"
#include "isa/selection.h"

#include <stdbool.h>
#include <stdint.h>

enum { WORD_BYTES = 4 };

/* What a step makes of its input. Each byte is a copy of an input byte, that byte's sign, or 0. */
typedef struct Bytes {
    uint8_t from[WORD_BYTES];
} Bytes;

/* A set of byte positions, one bit each. */
typedef unsigned ByteSet;

enum { ALL_BYTES = 0xf, LOW_HALF_BYTES = 0x3 };

/* A selection with its extension: sext on a source, UNUSED_SEXT on a result. */
typedef struct Choice {
    Selection sel;
    bool is_signed;
} Choice;

/* The bytes of the register that a selection names. */
ByteSet selection_bytes(Selection sel);

/* False unless it has copies, all of whole bytes of one input or of their signs, and no ones. */
bool bytes_of(const Provenance *provenance, Bytes *bytes);

/* A source selection brings its field down and extends it. */
Bytes bytes_read(Choice choice);

/* A result selection takes the low bytes up to its field, with zeros below, and extends that. */
Bytes bytes_written(Choice choice);

/* One step and then another. */
Bytes bytes_then(Bytes first, Bytes second);

/* Whether the step leaves these bytes as they were. */
bool bytes_keep(Bytes step, ByteSet kept);

/* The source selection that gives these bytes, or at least those that are `demanded`. */
bool choose_read(Bytes wanted, ByteSet demanded, Choice *choice);

/* The result selection that gives these bytes. */
bool choose_write(Bytes wanted, Choice *choice);

#endif
