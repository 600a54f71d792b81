/* The names and numbers of physical registers and subregisters. */
#include "isa/registers.h"

#include "base/vector.h"

enum { MAX_TUPLE_WORDS = 32 };

static bool is_tuple_size(unsigned words)
{
    return words <= 12 || words == 16 || words == MAX_TUPLE_WORDS;
}

/* ---- Names of runs of words, which registers and subregisters share ---- */

static bool take_prefix(Text *text, Text prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = text_between(text->start + prefix.length, text_end(*text));
    return true;
}

/* A number below `limit`, with no leading zero. */
static bool take_index(Text *text, unsigned limit, unsigned *index)
{
    const char *at = text->start, *end = text_end(*text);
    for (*index = 0; at < end && *at >= '0' && *at <= '9' && *index < limit; at++)
        *index = *index * 10 + (unsigned)(*at - '0');
    bool well_formed = at > text->start && (*text->start != '0' || at == text->start + 1);
    *text = text_between(at, end);
    return well_formed && *index < limit;
}

/* run = stem N ("_" stem N+1)*, in words below `limit`. */
static bool parse_run(Text name, Text stem, unsigned limit, unsigned *first, unsigned *words)
{
    *words = 0;
    do {
        unsigned index = 0;
        if (!take_prefix(&name, stem) || !take_index(&name, limit, &index))
            return false;
        if (!*words)
            *first = index;
        if (index != *first + (*words)++)
            return false;
    } while (take_prefix(&name, TEXT("_")));
    return !name.length && is_tuple_size(*words);
}

static void print_run(Buffer *out, Text stem, unsigned first_half, unsigned halves)
{
    for (unsigned half = first_half; half < first_half + halves; half += 2) {
        if (half != first_half)
            buffer_add_char(out, '_');
        buffer_add(out, stem);
        buffer_add_number(out, half / 2);
    }
}

/* Takes "_lo16" or "_hi16" off a name, and returns the part that it stands for. */
static Subreg strip_half(Text *name)
{
    if (text_strip_suffix(name, TEXT("_lo16")))
        return LO16;
    return text_strip_suffix(name, TEXT("_hi16")) ? HI16 : WHOLE_REGISTER;
}

static Text half_name(unsigned half)
{
    return half % 2 ? TEXT("hi16") : TEXT("lo16");
}

/* ---- Subregisters ---- */

bool subreg_parse(Text name, Subreg *sub)
{
    if (text_equal(name, half_name(0)) || text_equal(name, half_name(1))) {
        *sub = *name.start == 'l' ? LO16 : HI16;
        return true;
    }
    Subreg half = strip_half(&name);
    unsigned first = 0, words = 0;
    if (!parse_run(name, TEXT("sub"), MAX_TUPLE_WORDS, &first, &words))
        return false;
    *sub = subreg_compose((Subreg){(uint8_t)(2 * first), (uint8_t)(2 * words)}, half);
    return half.halves ? words == 1 && first > 0 : words < MAX_TUPLE_WORDS;
}

void subreg_print(Buffer *out, Subreg sub)
{
    if (sub.halves > 1) {
        print_run(out, TEXT("sub"), sub.offset, sub.halves);
        return;
    }
    if (sub.offset > 1) {
        print_run(out, TEXT("sub"), sub.offset, 1);
        buffer_add_char(out, '_');
    }
    buffer_add(out, half_name(sub.offset));
}

/* llc numbers its subregisters in the order of their names: hi16 and lo16, then for each word the
 * word, its halves, and the runs that start there. Runs of 7 and of 9 to 12 words follow in no
 * order, and have no number here. */
bool subreg_from_number(int64_t number, Subreg *sub)
{
    static const Subreg parts[] = {{0, 2}, {1, 1},  {0, 1},  {0, 4},  {0, 6},
                                   {0, 8}, {0, 10}, {0, 12}, {0, 16}, {0, 32}};
    int64_t last = 2;
    *sub = number == 1 ? HI16 : LO16;
    for (unsigned word = 0; word < MAX_TUPLE_WORDS && last < number; word++) {
        for (size_t i = 0; i < COUNT_OF(parts) && last < number; i++) {
            *sub = (Subreg){(uint8_t)(2 * word + parts[i].offset), parts[i].halves};
            last += sub->offset + sub->halves <= 2 * MAX_TUPLE_WORDS && (word || sub->halves > 1);
        }
    }
    return number >= 1 && number <= last;
}

unsigned subreg_number(Subreg sub)
{
    Subreg found;
    for (unsigned number = 1; subreg_from_number(number, &found); number++)
        if (subreg_equal(found, sub))
            return number;
    return 0;
}

/* ---- Physical registers ---- */

typedef struct RegisterFile {
    char stem[5];
    uint16_t first, count; /* in words */
} RegisterFile;

static const RegisterFile files[] = {
    {"vgpr", WORD_VGPR0, WORD_AGPR0 - WORD_VGPR0},
    {"sgpr", WORD_SGPR0, WORD_VCC - WORD_SGPR0},
    {"agpr", WORD_AGPR0, WORD_END - WORD_AGPR0},
    {"ttmp", WORD_TTMP0, WORD_M0 - WORD_TTMP0},
};

/* Registers that the hardware does not number, or numbers as SGPRs, take its spare numbers. */
enum {
    WORD_FLAT_SCRATCH = 140,
    WORD_XNACK_MASK = 142,
    WORD_TBA = 144,
    WORD_TMA = 146,
    WORD_PC = 148,
    WORD_STACK_POINTER = 150,
    WORD_FRAME_POINTER = 151,
    WORD_PRIVATE_DESCRIPTOR = 152,
    WORD_COUNTERS = 156,
    WORD_APERTURES = 230,
    WORD_APERTURES_END = 240,
    WORD_POPS_WAVE = 243,
};

typedef struct NamedRegister {
    char name[25];
    uint8_t first, count; /* in words */
} NamedRegister;

/* The commonest come first. */
static const NamedRegister named_registers[] = {
    {"exec", WORD_EXEC, 2},
    {"scc", WORD_SCC, 1},
    {"mode", WORD_MODE, 1},
    {"vcc", WORD_VCC, 2},
    {"vcc_lo", WORD_VCC, 1},
    {"exec_lo", WORD_EXEC, 1},
    {"m0", WORD_M0, 1},
    {"noreg", 0, 0},
    {"flat_scr", WORD_FLAT_SCRATCH, 2},
    {"vcc_hi", WORD_VCC + 1, 1},
    {"exec_hi", WORD_EXEC + 1, 1},
    {"sgpr_null", WORD_NULL, 1},
    {"sgpr_null_hi", WORD_NULL + 1, 1},
    {"sgpr_null64", WORD_NULL, 2},
    {"sgpr_null128", WORD_NULL, 4},
    {"sgpr_null256", WORD_NULL, 8},
    {"flat_scr_lo", WORD_FLAT_SCRATCH, 1},
    {"flat_scr_hi", WORD_FLAT_SCRATCH + 1, 1},
    {"xnack_mask", WORD_XNACK_MASK, 2},
    {"xnack_mask_lo", WORD_XNACK_MASK, 1},
    {"xnack_mask_hi", WORD_XNACK_MASK + 1, 1},
    {"tba", WORD_TBA, 2},
    {"tba_lo", WORD_TBA, 1},
    {"tba_hi", WORD_TBA + 1, 1},
    {"tma", WORD_TMA, 2},
    {"tma_lo", WORD_TMA, 1},
    {"tma_hi", WORD_TMA + 1, 1},
    {"pc_reg", WORD_PC, 2},
    {"sp_reg", WORD_STACK_POINTER, 1},
    {"fp_reg", WORD_FRAME_POINTER, 1},
    {"private_rsrc_reg", WORD_PRIVATE_DESCRIPTOR, 4},
    {"asynccnt", WORD_COUNTERS, 1},
    {"tensorcnt", WORD_COUNTERS + 1, 1},
    {"src_shared_base", WORD_APERTURES, 2},
    {"src_shared_base_lo", WORD_APERTURES, 1},
    {"src_shared_limit", WORD_APERTURES + 2, 2},
    {"src_shared_limit_lo", WORD_APERTURES + 2, 1},
    {"src_private_base", WORD_APERTURES + 4, 2},
    {"src_private_base_lo", WORD_APERTURES + 4, 1},
    {"src_private_limit", WORD_APERTURES + 6, 2},
    {"src_private_limit_lo", WORD_APERTURES + 6, 1},
    {"src_flat_scratch_base", WORD_APERTURES + 8, 2},
    {"src_flat_scratch_base_lo", WORD_APERTURES + 8, 1},
    {"src_flat_scratch_base_hi", WORD_FLAT_SCRATCH_BASE_HI, 1},
    {"src_vccz", WORD_SRC_VCCZ, 1},
    {"src_execz", WORD_SRC_EXECZ, 1},
    {"src_scc", WORD_SRC_SCC, 1},
    {"src_pops_exiting_wave_id", WORD_POPS_WAVE, 1},
    {"lds_direct", WORD_LDS_DIRECT, 1},
};

static bool parse_words(Text name, PhysReg *reg)
{
    for (const RegisterFile *file = files; file < files + COUNT_OF(files); file++) {
        unsigned first = 0, words = 0;
        if (parse_run(name, (Text){file->stem, 4}, file->count, &first, &words)) {
            *reg = PHYS_WORDS(file->first + first, words);
            return phys_bank(*reg) != BANK_SGPR || first % scalar_alignment(words) == 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(named_registers); i++) {
        if (text_is(name, named_registers[i].name)) {
            *reg = PHYS_WORDS(named_registers[i].first, named_registers[i].count);
            return true;
        }
    }
    return false;
}

bool phys_parse(Text name, PhysReg *reg)
{
    Subreg half = strip_half(&name);
    if (!parse_words(name, reg))
        return false;
    if (!half.halves)
        return true;
    bool is_one_word = reg->halves == 2;
    *reg = (PhysReg){(uint16_t)(reg->first + half.offset), 1};
    return is_one_word;
}

static void print_words(Buffer *out, unsigned first, unsigned count)
{
    for (const RegisterFile *file = files; count && file < files + COUNT_OF(files); file++) {
        if (first - file->first < file->count) {
            print_run(out, (Text){file->stem, 4}, 2 * (first - file->first), 2 * count);
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(named_registers); i++) {
        if (named_registers[i].first == first && named_registers[i].count == count) {
            buffer_add_string(out, named_registers[i].name);
            return;
        }
    }
}

void phys_print(Buffer *out, PhysReg reg)
{
    print_words(out, reg.first / 2U, (reg.halves + 1U) / 2);
    if (reg.halves == 1) {
        buffer_add_char(out, '_');
        buffer_add(out, half_name(reg.first));
    }
}

bool phys_is_constant(PhysReg reg)
{
    unsigned word = reg.first / 2U;
    return word == WORD_NULL || word == WORD_NULL + 1 ||
           (word >= WORD_APERTURES && word < WORD_APERTURES_END);
}
