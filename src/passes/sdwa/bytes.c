#include "passes/sdwa/bytes.h"

/* An entry of Bytes.from is a byte's position, or that with SIGN added, or ZERO. */
enum { POSITION = 3, SIGN = 4, ZERO = 8 };

static unsigned first_byte(Selection sel)
{
    return selection_offset(sel) / 8;
}

static unsigned byte_count(Selection sel)
{
    return selection_width(sel) / 8;
}

ByteSet selection_bytes(Selection sel)
{
    return ((1U << byte_count(sel)) - 1) << first_byte(sel);
}

/* An entry of Bytes.from for the byte at this position, which the copy has some bits of. */
static bool byte_of(BitCopy copy, unsigned position, uint8_t *from)
{
    int first = copy.is_sign ? copy.shift - 7 : copy.shift + 8 * (int)position;
    if (*from != ZERO || (uint8_t)(copy.mask >> 8 * position) != UINT8_MAX || first % 8)
        return false;
    *from = (uint8_t)(first / 8 | (copy.is_sign ? SIGN : 0));
    return first / 8 < WORD_BYTES;
}

bool bytes_of(const Provenance *provenance, Bytes *bytes)
{
    *bytes = (Bytes){{ZERO, ZERO, ZERO, ZERO}};
    for (const BitCopy *copy = provenance->copies; copy < provenance->copies + provenance->count;
         copy++)
        for (unsigned i = 0; i < WORD_BYTES; i++)
            if ((uint8_t)(copy->mask >> 8 * i) && !byte_of(*copy, i, &bytes->from[i]))
                return false;
    return provenance->count && !provenance->ones;
}

/* Moves `count` bytes from position `from` to position `to`, and extends them upward. */
static Bytes moved(unsigned from, unsigned to, unsigned count, bool is_signed)
{
    unsigned extension = is_signed ? SIGN | (from + count - 1) : ZERO;
    Bytes bytes;
    for (unsigned i = 0; i < WORD_BYTES; i++)
        bytes.from[i] = (uint8_t)(i < to ? ZERO : i < to + count ? from + i - to : extension);
    return bytes;
}

Bytes bytes_read(Choice choice)
{
    return moved(first_byte(choice.sel), 0, byte_count(choice.sel), choice.is_signed);
}

Bytes bytes_written(Choice choice)
{
    return moved(0, first_byte(choice.sel), byte_count(choice.sel), choice.is_signed);
}

Bytes bytes_then(Bytes first, Bytes second)
{
    Bytes both;
    for (unsigned i = 0; i < WORD_BYTES; i++) {
        unsigned later = second.from[i], earlier = first.from[later & POSITION];
        both.from[i] =
            (uint8_t)(later == ZERO || earlier == ZERO ? ZERO : earlier | (later & SIGN));
    }
    return both;
}

static bool agree(Bytes a, Bytes b, ByteSet where)
{
    for (unsigned i = 0; i < WORD_BYTES; i++)
        if (where >> i & 1 && a.from[i] != b.from[i])
            return false;
    return true;
}

bool bytes_keep(Bytes step, ByteSet kept)
{
    return agree(step, bytes_read((Choice){SEL_DWORD, false}), kept);
}

/* Tries zero extension first, since any source can have that. */
ALWAYS_INLINE bool choose(Bytes (*effect)(Choice), Bytes wanted, ByteSet demanded, Choice *choice)
{
#pragma GCC unroll 14 /* so that each effect is a constant */
    for (unsigned i = 0; i < 2 * SEL_COUNT; i++) {
        *choice = (Choice){(Selection)(i % SEL_COUNT), i >= SEL_COUNT};
        if (agree(effect(*choice), wanted, demanded))
            return true;
    }
    return false;
}

bool choose_read(Bytes wanted, ByteSet demanded, Choice *choice)
{
    return choose(bytes_read, wanted, demanded, choice);
}

bool choose_write(Bytes wanted, Choice *choice)
{
    return choose(bytes_written, wanted, ALL_BYTES, choice);
}
