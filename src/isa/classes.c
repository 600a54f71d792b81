/* Register classes: those of llc 22 that a virtual register may have, as sets of Member kinds. */
#include "isa/registers.h"

#include "base/vector.h"

#define BANKS_OF(members)                                                                        \
    (((members) & MEMBERS_SCALAR ? BANK_SGPR : 0) | ((members) & MEMBERS_VGPR ? BANK_VGPR : 0) | \
     ((members) & MEMBERS_AGPR ? BANK_AGPR : 0))
#define CLASS(name, bits, members) \
    {STATIC_PADDED_TEXT(name), BANKS_OF(members), (bits) / 16, members}

enum {
    LOW_VGPRS = MEMBER_VGPR_BELOW_128 | MEMBER_VGPR_BELOW_256,
    SCALAR_32 = MEMBERS_SCALAR,
    SCALAR_64 = MEMBERS_SCALAR & ~MEMBER_M0,
};

// clang-format off
#define TUPLES(bits)                                                     \
    CLASS("vreg_" #bits "_lo256_align2", bits, LOW_VGPRS),               \
    CLASS("vreg_" #bits "_align2", bits, MEMBERS_EVEN_VGPR),             \
    CLASS("vreg_" #bits, bits, MEMBERS_VGPR),                            \
    CLASS("areg_" #bits "_align2", bits, MEMBER_AGPR),                   \
    CLASS("areg_" #bits, bits, MEMBERS_AGPR),                            \
    CLASS("av_" #bits "_align2", bits, MEMBERS_EVEN_VGPR | MEMBER_AGPR), \
    CLASS("av_" #bits, bits, MEMBERS_VGPR | MEMBERS_AGPR),               \
    CLASS("sgpr_" #bits, bits, MEMBERS_SGPR)
// clang-format on

/* In order of size, and each after every class that it contains. */
static const RegClass classes[] = {
    CLASS("vreg_1", 0, 0), /* a boolean that has yet to become a lane mask */
    CLASS("vgpr_16", 16, MEMBERS_EVEN_VGPR),
    CLASS("sgpr_lo16", 16, SCALAR_32),

    CLASS("vgpr_32_lo128", 32, MEMBER_VGPR_BELOW_128),
    CLASS("vgpr_32_lo256", 32, LOW_VGPRS),
    CLASS("vgpr_32", 32, MEMBERS_EVEN_VGPR),
    CLASS("agpr_32", 32, MEMBER_AGPR),
    CLASS("av_32", 32, MEMBERS_EVEN_VGPR | MEMBER_AGPR),
    CLASS("sgpr_32", 32, MEMBERS_SGPR),
    CLASS("sreg_32_xm0_xexec", 32, SCALAR_32 & ~(MEMBER_M0 | MEMBERS_EXEC)),
    CLASS("sreg_32_xexec", 32, SCALAR_32 & ~MEMBERS_EXEC),
    CLASS("sreg_32_xexec_hi_and_sreg_32_xm0", 32, SCALAR_32 & ~(MEMBER_M0 | MEMBER_EXEC_HI)),
    CLASS("sreg_32_xm0", 32, SCALAR_32 & ~MEMBER_M0),
    CLASS("sreg_32_xexec_hi", 32, SCALAR_32 & ~MEMBER_EXEC_HI),
    CLASS("sreg_32", 32, SCALAR_32),

    CLASS("ccr_sgpr_64", 64, MEMBER_ARGUMENT_SGPR),
    CLASS("gfx_ccr_sgpr_64", 64, MEMBER_GFX_SGPR),
    TUPLES(64),
    CLASS("sreg_64_xexec_xnull", 64, SCALAR_64 & ~(MEMBERS_EXEC | MEMBER_NULL)),
    CLASS("sreg_64_xexec", 64, SCALAR_64 & ~MEMBERS_EXEC),
    CLASS("sreg_64", 64, SCALAR_64),

    TUPLES(96),
    TUPLES(128),
    TUPLES(160),
    TUPLES(192),
    TUPLES(224),
    TUPLES(256),
    TUPLES(288),
    TUPLES(320),
    TUPLES(352),
    TUPLES(384),
    TUPLES(512),
    TUPLES(1024),
};

static const RegClass *const classes_end = classes + COUNT_OF(classes);

const RegClass *class_find(Text name)
{
    for (const RegClass *class = classes; class < classes_end; class++)
        if (text_equal(class->name, name))
            return class;
    return NULL;
}

const RegClass *class_at(unsigned index)
{
    return index < COUNT_OF(classes) ? &classes[index] : NULL;
}

const RegClass *class_within(unsigned halves, unsigned members)
{
    const RegClass *largest = NULL;
    for (const RegClass *class = classes; class < classes_end && class->halves <= halves; class++)
        if (class->halves == halves && class->members && !(class->members & ~members))
            largest = class;
    return largest;
}

/* The smallest class of this size that has all these members. */
static const RegClass *class_around(unsigned halves, unsigned members)
{
    for (const RegClass *class = classes; class < classes_end && class->halves <= halves; class++)
        if (class->halves == halves && !(members & ~(unsigned)class->members))
            return class;
    return NULL;
}

const RegClass *class_for(const Target *target, Bank bank, unsigned halves)
{
    unsigned members = (bank & BANK_SGPR ? MEMBERS_SCALAR : 0) |
                       (bank & BANK_VGPR ? MEMBERS_VGPR : 0) |
                       (bank & BANK_AGPR ? MEMBERS_AGPR : 0);
    if (target_has(target, FEATURE_ALIGNED_TUPLES))
        members &= ~(unsigned)MEMBERS_ODD;
    return class_within(halves, members);
}

const RegClass *class_for_mask(const Target *target)
{
    return class_within(target_wave_size(target) / 16,
                        MEMBERS_SCALAR & ~(MEMBERS_EXEC | MEMBER_M0));
}

const RegClass *class_for_numbered_sgprs(unsigned halves)
{
    return class_within(halves, MEMBERS_SGPR);
}

unsigned class_members_of_part(const RegClass *whole, Subreg sub)
{
    unsigned members = whole->members;
    if (!sub.halves)
        return members;
    if (sub.offset + sub.halves > whole->halves || sub.halves == whole->halves)
        return 0;
    if (whole->banks == BANK_SGPR && sub.offset / 2U % scalar_alignment(sub.halves / 2U))
        return 0;

    bool is_tuple = sub.halves > 2, is_odd = sub.offset / 2 % 2;
    unsigned part = members & MEMBERS_SCALAR;
    if (part & MEMBERS_SGPR)
        part |= MEMBERS_SGPR;
    if (members & MEMBERS_VGPR) {
        bool may_be_odd = is_odd || members & MEMBER_ODD_VGPR_TUPLE;
        part |= is_tuple && may_be_odd ? MEMBERS_VGPR : MEMBERS_EVEN_VGPR;
    }
    if (members & MEMBERS_AGPR) {
        bool may_be_odd = is_odd || members & MEMBER_ODD_AGPR_TUPLE;
        part |= is_tuple && may_be_odd ? MEMBERS_AGPR : MEMBER_AGPR;
    }
    return part;
}

const RegClass *class_of_part(const RegClass *whole, Subreg sub)
{
    if (!sub.halves)
        return whole;
    unsigned members = class_members_of_part(whole, sub);
    return members ? class_around(sub.halves, members) : NULL;
}

bool class_contains(const RegClass *outer, const RegClass *inner)
{
    return outer == inner || (inner->members && outer->halves == inner->halves &&
                              !(inner->members & ~outer->members));
}

const RegClass *class_common(const RegClass *a, const RegClass *b)
{
    if (class_contains(a, b))
        return b;
    if (class_contains(b, a))
        return a;
    return a->halves == b->halves ? class_within(a->halves, a->members & b->members) : NULL;
}

unsigned phys_member(PhysReg reg)
{
    unsigned word = reg.first / 2U;
    bool is_odd_tuple = reg.halves > 2 && word % 2;
    switch (phys_bank(reg)) {
    case BANK_VGPR:
        if (is_odd_tuple)
            return MEMBER_ODD_VGPR_TUPLE;
        return word < WORD_VGPR0 + 128   ? MEMBER_VGPR_BELOW_128
               : word < WORD_VGPR0 + 256 ? MEMBER_VGPR_BELOW_256
                                         : MEMBER_HIGH_VGPR;
    case BANK_AGPR:
        return is_odd_tuple ? MEMBER_ODD_AGPR_TUPLE : MEMBER_AGPR;
    case BANK_SGPR:
        if (word == WORD_SCC || word == WORD_MODE)
            return 0;
        return word < WORD_VCC         ? MEMBER_OTHER_SGPR
               : word == WORD_EXEC     ? MEMBER_EXEC_LO
               : word == WORD_EXEC + 1 ? MEMBER_EXEC_HI
               : word == WORD_M0       ? MEMBER_M0
               : word == WORD_NULL     ? MEMBER_NULL
                                       : MEMBER_SPECIAL;
    default:
        return 0;
    }
}
