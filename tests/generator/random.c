/* Edge constants: the ends of each range, field masks, inline constants and their neighbours. */
#include "random.h"

static const int64_t small_integers[] = {0,  0,  1,  1,  -1, -1, 2,  3,  4,  7,  8,   8,  15,
                                         16, 16, 23, 24, 24, 31, 32, 33, 63, 64, -16, 65, -17};

static const uint32_t masks[] = {
    0xff,       0xffff,     0xff,       0xffff,     0xff00,     0xff0000,   0xff000000,
    0xffff0000, 0xffffff,   0xff00ff,   0xffffff00, 0x7f,       0x80,       0x100,
    0x7fff,     0x8000,     0xffff8000, 0xffff7fff, 0x10000,    0x7fffff,   0x800000,
    0x1000000,  0x7fffffff, 0x80000000, 0x80008000, 0x05040100, 0x0c0c0302, 0x80010};

/* Each row is one number as an f16, an f32 and an f64. */
static const uint64_t floats[][3] = {
    {0x0000, 0x00000000, 0x0000000000000000}, /* 0 */
    {0x3800, 0x3f000000, 0x3fe0000000000000}, /* 0.5 */
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, /* 1 */
    {0x4000, 0x40000000, 0x4000000000000000}, /* 2 */
    {0x4400, 0x40800000, 0x4010000000000000}, /* 4 */
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882}, /* 1/(2 pi) */
    {0x3e00, 0x3fc00000, 0x3ff8000000000000}, /* 1.5 */
    {0x4100, 0x40200000, 0x4004000000000000}, /* 2.5 */
    {0x3555, 0x3eaaaaab, 0x3fd5555555555555}, /* 1/3 */
    {0x0001, 0x00000001, 0x0000000000000001}, /* the least denormal */
    {0x03ff, 0x007fffff, 0x000fffffffffffff}, /* the greatest */
    {0x0400, 0x00800000, 0x0010000000000000}, /* the least normal */
    {0x7bff, 0x7f7fffff, 0x7fefffffffffffff}, /* the greatest */
    {0x7c00, 0x7f800000, 0x7ff0000000000000}, /* infinity */
    {0x7e00, 0x7fc00000, 0x7ff8000000000000}, /* a quiet NaN */
    {0x7d00, 0x7fa00000, 0x7ff4000000000000}, /* a signaling NaN */
};

static uint64_t random_float(Random *random, unsigned width)
{
    uint64_t sign = (uint64_t)chance(random, 25) << (width - 1);
    return sign | ONE_OF(random, floats)[width / 32];
}

static uint64_t random_word(Random *random)
{
    unsigned width = random_below(random, 33);
    switch (random_below(random, 12)) {
    case 0:
        return low_mask(width);
    case 1:
        return low_mask(width) << random_below(random, 32);
    case 2:
        return (UINT64_C(1) << width) ^ (chance(random, 30) ? UINT64_MAX : 0);
    case 3:
        return random_bits(random) & low_mask(chance(random, 50) ? width : 32);
    case 4:
        return random_float(random, 32);
    case 5:
    case 6:
    case 7:
        return ONE_OF(random, masks);
    default:
        return (uint64_t)ONE_OF(random, small_integers);
    }
}

static uint64_t random_scalar(Random *random, unsigned width, bool is_float)
{
    bool as_float = chance(random, is_float ? 80 : 5);
    return (as_float ? random_float(random, width) : random_word(random)) & low_mask(width);
}

/* Two halves: alike, unalike, or one of them zero. */
static uint64_t random_pair(Random *random, unsigned width, bool is_float)
{
    uint64_t low = random_scalar(random, width, is_float);
    uint64_t other = random_scalar(random, width, is_float);
    const uint64_t pairs[] = {low, low << width, low << width | low, other << width | low,
                              (uint64_t)sign_extend(low, width)};
    return ONE_OF(random, pairs);
}

/* MIR may write the same bits as a negative number or as a large one. */
static int64_t either_spelling(Random *random, uint64_t bits, unsigned width)
{
    return chance(random, 75) ? sign_extend(bits, width) : (int64_t)(bits & low_mask(width));
}

int64_t random_constant(Random *random, Type type)
{
    bool is_float = type_is_float(type);
    switch (type) {
    case TYPE_B16:
    case TYPE_F16:
    case TYPE_BF16:
        return either_spelling(random, random_scalar(random, 16, is_float), 16);
    case TYPE_PK_B16:
    case TYPE_PK_F16:
    case TYPE_PK_BF16:
        return either_spelling(random, random_pair(random, 16, is_float), 32);
    case TYPE_B64:
    case TYPE_PK_B32:
    case TYPE_PK_F32:
        return (int64_t)random_pair(random, 32, is_float);
    case TYPE_F64:
        return (int64_t)random_scalar(random, 64, true);
    case TYPE_MASK:
    case TYPE_SCC:
        return -(int64_t)chance(random, 50);
    default:
        return either_spelling(random, random_scalar(random, 32, is_float), 32);
    }
}

int64_t random_neighbour(Random *random, int64_t value)
{
    uint64_t bits = (uint64_t)value;
    const uint64_t neighbours[] = {
        bits + 1,       bits - 1,   bits + 8,
        bits - 8,       bits + 16,  bits + 32,
        bits << 1,      bits >> 1,  bits << 8,
        bits >> 8,      ~bits,      -bits,
        bits | 0x10000, bits << 16, bits ^ UINT64_C(1) << random_below(random, 32)};
    uint64_t neighbour = ONE_OF(random, neighbours);
    return fits_signed(value, 33) ? either_spelling(random, neighbour, 32) : (int64_t)neighbour;
}
