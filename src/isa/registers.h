/* Physical registers, register classes and subregisters. Sizes are in halves of 16 bits. */
#ifndef GCNOPT_ISA_REGISTERS_H
#define GCNOPT_ISA_REGISTERS_H

#include "base/buffer.h"
#include "isa/target.h"

/* Banks are bits, since an "av" class may be in either of two. */
typedef enum Bank { BANK_NONE = 0, BANK_SGPR = 1, BANK_VGPR = 2, BANK_AGPR = 4 } Bank;

/* ---- Subregisters ---- */

/* Part of a register: sub1 is {2, 2}, hi16 is {1, 1}. No halves means the whole register. */
typedef struct Subreg {
    uint8_t offset, halves;
} Subreg;

#define WHOLE_REGISTER ((Subreg){0, 0})
#define SUB0 ((Subreg){0, 2})
#define SUB1 ((Subreg){2, 2})
#define LO16 ((Subreg){0, 1})
#define HI16 ((Subreg){1, 1})

static inline bool subreg_equal(Subreg a, Subreg b)
{
    return a.offset == b.offset && a.halves == b.halves;
}

/* Of two parts; neither may be WHOLE_REGISTER, which has no size. */
static inline bool subreg_overlap(Subreg a, Subreg b)
{
    return a.offset < b.offset + b.halves && b.offset < a.offset + a.halves;
}

/* Part `inner` of part `outer`. */
static inline Subreg subreg_compose(Subreg outer, Subreg inner)
{
    return inner.halves ? (Subreg){(uint8_t)(outer.offset + inner.offset), inner.halves} : outer;
}

bool subreg_parse(Text name, Subreg *sub);
OUT_OF_LINE void subreg_print(Buffer *out, Subreg sub);

/* llc 22's number for a subregister index, which MIR may give in place of the name. */
bool subreg_from_number(int64_t number, Subreg *sub);
unsigned subreg_number(Subreg sub);

/* ---- Physical registers ---- */

/* A run of halves in one space that holds every register, numbered as the hardware numbers
 * operands, so that overlap is a comparison. No halves means $noreg. */
typedef struct PhysReg {
    uint16_t first, halves;
} PhysReg;

/* Register numbers, in words of two halves. */
enum {
    WORD_SGPR0 = 0,
    WORD_VCC = 106,
    WORD_TTMP0 = 108,
    WORD_M0 = 124,
    WORD_EXEC = 126,
    WORD_NULL = 128,
    WORD_FLAT_SCRATCH_BASE_HI = 239,
    WORD_SRC_VCCZ = 240, /* these three show VCC == 0, EXEC == 0 and SCC as a source */
    WORD_SRC_EXECZ = 241,
    WORD_SRC_SCC = 242,
    WORD_MODE = 252,
    WORD_SCC = 253,
    WORD_LDS_DIRECT = 254,
    WORD_VGPR0 = 256,
    WORD_AGPR0 = WORD_VGPR0 + 1024,
    WORD_END = WORD_AGPR0 + 256
};

#define PHYS_WORDS(first, count) ((PhysReg){(uint16_t)(2 * (first)), (uint16_t)(2 * (count))})
#define PHYS_NONE PHYS_WORDS(0, 0)
#define PHYS_SCC PHYS_WORDS(WORD_SCC, 1)
#define PHYS_M0 PHYS_WORDS(WORD_M0, 1)
#define PHYS_MODE PHYS_WORDS(WORD_MODE, 1)

/* VCC, EXEC or the null register, as wide as the wave: $vcc_lo in wave32. */
static inline PhysReg phys_mask(const Target *target, unsigned word)
{
    return PHYS_WORDS(word, target_wave_size(target) / 32);
}

static inline bool phys_equal(PhysReg a, PhysReg b)
{
    return a.first == b.first && a.halves == b.halves;
}

static inline bool phys_overlap(PhysReg a, PhysReg b)
{
    return a.first < b.first + b.halves && b.first < a.first + a.halves;
}

static inline bool phys_covers(PhysReg whole, PhysReg part)
{
    return whole.first <= part.first && part.first + part.halves <= whole.first + whole.halves;
}

static inline Bank phys_bank(PhysReg reg)
{
    if (reg.first >= 2 * WORD_VGPR0)
        return reg.first >= 2 * WORD_AGPR0 ? BANK_AGPR : BANK_VGPR;
    return reg.halves ? BANK_SGPR : BANK_NONE;
}

/* A run of this many SGPRs starts at a multiple of this. */
static inline unsigned scalar_alignment(unsigned words)
{
    return words > 2 ? 4 : words > 1 ? 2 : 1;
}

/* Names are without the dollar sign. */
bool phys_parse(Text name, PhysReg *reg);
OUT_OF_LINE void phys_print(Buffer *out, PhysReg reg);

/* Whether no program can change it, as with null and the aperture registers. */
bool phys_is_constant(PhysReg reg);

/* What instructions depend on or change without a virtual register to show it. */
typedef enum State {
    STATE_EXEC = 1,
    STATE_VCC = 2,
    STATE_SCC = 4,
    STATE_MODE = 8,
    STATE_M0 = 16,
    STATE_OTHER_REGISTERS = 32, /* any other physical register */
} State;

/* A set of State bits. */
typedef uint8_t States;

static inline States phys_state(PhysReg reg)
{
    switch (reg.first / 2) {
    case WORD_EXEC:
    case WORD_EXEC + 1:
    case WORD_SRC_EXECZ:
        return STATE_EXEC;
    case WORD_VCC:
    case WORD_VCC + 1:
    case WORD_SRC_VCCZ:
        return STATE_VCC;
    case WORD_SCC:
    case WORD_SRC_SCC:
        return STATE_SCC;
    case WORD_MODE:
        return STATE_MODE;
    case WORD_M0:
        return STATE_M0;
    case WORD_NULL:
        return 0;
    default:
        return reg.halves ? STATE_OTHER_REGISTERS : 0;
    }
}

/* ---- Classes (classes.c) ---- */

/* The kinds of register that tell one class from another. A tuple's kind is its first word's. */
typedef enum Member {
    MEMBER_ARGUMENT_SGPR = 1 << 0, /* s0 to s29, which a tail call's address may be in */
    MEMBER_GFX_SGPR = 1 << 1,      /* the same for the amdgpu_gfx convention */
    MEMBER_OTHER_SGPR = 1 << 2,
    MEMBER_SPECIAL = 1 << 3, /* VCC, the trap registers and the like */
    MEMBER_NULL = 1 << 4,
    MEMBER_EXEC_LO = 1 << 5,
    MEMBER_EXEC_HI = 1 << 6,
    MEMBER_M0 = 1 << 7,
    MEMBER_VGPR_BELOW_128 = 1 << 8, /* single registers only */
    MEMBER_VGPR_BELOW_256 = 1 << 9, /* single registers, and even tuples */
    MEMBER_HIGH_VGPR = 1 << 10,     /* the same */
    MEMBER_ODD_VGPR_TUPLE = 1 << 11,
    MEMBER_AGPR = 1 << 12, /* single registers, and even tuples */
    MEMBER_ODD_AGPR_TUPLE = 1 << 13,

    MEMBERS_SGPR = MEMBER_ARGUMENT_SGPR | MEMBER_GFX_SGPR | MEMBER_OTHER_SGPR,
    MEMBERS_EXEC = MEMBER_EXEC_LO | MEMBER_EXEC_HI,
    MEMBERS_SCALAR = MEMBERS_SGPR | MEMBER_SPECIAL | MEMBER_NULL | MEMBERS_EXEC | MEMBER_M0,
    MEMBERS_EVEN_VGPR = MEMBER_VGPR_BELOW_128 | MEMBER_VGPR_BELOW_256 | MEMBER_HIGH_VGPR,
    MEMBERS_ODD = MEMBER_ODD_VGPR_TUPLE | MEMBER_ODD_AGPR_TUPLE,
    MEMBERS_VGPR = MEMBERS_EVEN_VGPR | MEMBER_ODD_VGPR_TUPLE,
    MEMBERS_AGPR = MEMBER_AGPR | MEMBER_ODD_AGPR_TUPLE,
} Member;

/* The one Member bit of a physical register; none for $noreg, SCC and MODE. */
unsigned phys_member(PhysReg reg);

/* A class that we do not model (a generic register's bank, say) has a name and nothing else. */
typedef struct RegClass {
    Text name; /* padded */
    uint8_t banks;
    uint8_t halves;
    uint16_t members; /* Member bits */
} RegClass;

/* NULL if there is none of that name. */
const RegClass *class_find(Text name);

/* Each class in turn, then NULL. */
const RegClass *class_at(unsigned index);

/* The usual class for a new register: vgpr_32, sreg_64, vreg_64_align2. NULL if there is none. */
const RegClass *class_for(const Target *target, Bank bank, unsigned halves);

/* The largest class of this size that has no other members than these. NULL if there is none. */
const RegClass *class_within(unsigned halves, unsigned members);

/* The class for a new lane mask that any instruction may read or write. */
const RegClass *class_for_mask(const Target *target);

/* The numbered SGPRs alone, which any memory instruction can load or take an address from. */
const RegClass *class_for_numbered_sgprs(unsigned halves);

/* The class of one part of a register. NULL if the class has no such part. */
const RegClass *class_of_part(const RegClass *whole, Subreg sub);

/* The Member bits that such a part may be. None if there is no such part. */
unsigned class_members_of_part(const RegClass *whole, Subreg sub);

/* Whether every register of `inner` is also one of `outer`. */
bool class_contains(const RegClass *outer, const RegClass *inner);

/* The largest class within both. NULL if there is none. */
const RegClass *class_common(const RegClass *a, const RegClass *b);

#endif
