/* Text that we otherwise keep as written, respelled in the ways that llc's tests can see. */
#include "base/bits.h"
#include "mir/printer.h"
#include "mir/scanner.h"

/* ---- Stack objects ---- */

/* Passes "%stack.0" and prints it with the object's name, unless that follows. */
static void respell_stack_object(const Printer *printer, Scanner *in)
{
    const char *start = in->at;
    in->at += strlen("%stack.");
    const Text *name =
        table_get(&printer->function->syntax->stack_names, scan_run(in, CHARS_OF_WORD));
    buffer_add(printer->out, text_between(start, in->at));
    if (name && scan_run(&(Scanner){.at = name->start}, CHARS_OF_WORD).length == name->length) {
        buffer_add_char(printer->out, '.');
        buffer_add(printer->out, *name);
    }
}

void print_frame_index_as_llc(const Printer *printer, Text text)
{
    Scanner in = {.at = text.start};
    if (scan_sees(&in, "%stack."))
        respell_stack_object(printer, &in);
    buffer_add(printer->out, text_between(in.at, text_end(text)));
}

/* ---- Memory operands ---- */

enum { CONSTANT_ADDRESS_SPACE = 4, PRIVATE_ADDRESS_SPACE = 5 };

/* What has been learnt of one memory operand so far. */
typedef struct MemoryFacts {
    uint64_t bytes; /* 0 if unknown */
    uint64_t address_space;
    bool has_offset, is_past_size;
} MemoryFacts;

/* size = "(s" BITS ")" | "(<" COUNT " x s" BITS ">)". The scanner is a copy. */
static uint64_t bytes_of_type(Scanner in)
{
    uint64_t count = scan_accept(&in, "(<") ? scan_digits(&in) : 1;
    return scan_accept(&in, "(s") || scan_accept(&in, " x s") ? count * scan_digits(&in) / 8 : 0;
}

static void learn_from(MemoryFacts *access, Scanner in)
{
    if (*in.at == '(' && !access->bytes)
        access->bytes = bytes_of_type(in);
    else if (scan_accept(&in, "`ptr addrspace("))
        access->address_space = scan_digits(&in);
    else if (scan_sees(&in, "%stack.") || scan_sees(&in, "%fixed-stack."))
        access->address_space = PRIVATE_ADDRESS_SPACE;
    else if (scan_accept_word(&in, "got") || scan_accept_word(&in, "constant-pool"))
        access->address_space = CONSTANT_ADDRESS_SPACE;
    else if (scan_sees(&in, " + ") || scan_sees(&in, " - "))
        access->has_offset = true;
    access->is_past_size |= *in.at == ',' || scan_accept_word(&in, "from") ||
                            scan_accept_word(&in, "into") || scan_accept_word(&in, "on");
}

/* Passes what llc leaves out, or moves to the end, if that comes next. */
static bool skip_implied(MemoryFacts *access, Scanner *in)
{
    Scanner ahead = *in;
    if (scan_accept(&ahead, ", addrspace "))
        access->address_space = scan_digits(&ahead);
    else if (!scan_accept_word(&ahead, " + 0") &&
             !(scan_accept(&ahead, ", align ") && scan_digits(&ahead) == access->bytes &&
               !access->has_offset))
        return false;
    *in = ahead;
    return true;
}

/* A word, a quotation or a single character. */
static Text next_token(Scanner *in)
{
    const char *start = in->at++;
    if (*start == '"' || *start == '`') {
        while (*in->at++ != *start) {
        }
    } else if (*start == '%' || char_is(*start, CHARS_OF_WORD)) {
        scan_run(in, CHARS_OF_WORD);
    }
    return text_between(start, in->at);
}

/* Respells one token inside an operand's parentheses. */
static void respell_token(const Printer *printer, MemoryFacts *access, Scanner *in)
{
    if (skip_implied(access, in))
        return;
    learn_from(access, *in);
    if (scan_sees(in, "%stack.")) {
        respell_stack_object(printer, in);
    } else if (is_digit(*in->at) && !access->bytes && !access->is_past_size) {
        access->bytes = scan_digits(in);
        buffer_format(printer->out, "(s%llu)", (unsigned long long)access->bytes * 8);
    } else {
        buffer_add(printer->out, next_token(in));
    }
}

void print_memory_as_llc(const Printer *printer, Text memory)
{
    MemoryFacts access = {0};
    unsigned depth = 0;
    for (Scanner in = {.at = memory.start}; in.at < text_end(memory);) {
        depth -= *in.at == ')';
        if (*in.at == ')' && !depth) {
            if (access.address_space)
                buffer_format(printer->out, ", addrspace %llu",
                              (unsigned long long)access.address_space);
            access = (MemoryFacts){0};
        }
        bool opens = *in.at == '(';
        if (depth == 1)
            respell_token(printer, &access, &in);
        else
            buffer_add(printer->out, next_token(&in));
        depth += opens;
    }
}

/* ---- Inline assembly ---- */

static void print_asm_properties(Buffer *out, uint64_t bits)
{
    static const struct {
        unsigned bit;
        const char *word;
    } properties[] = {{0, "sideeffect"},   {3, "mayload"},    {4, "maystore"},
                      {5, "isconvergent"}, {1, "alignstack"}, {6, "unwind"}};
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (bits >> properties[i].bit & 1)
            buffer_format(out, " %s", properties[i].word);
    if (!(bits & 4))
        buffer_add_string(out, " attdialect");
}

/* llc 22's numbers for the classes that constraints select, each plus one. */
static const char *asm_class_name(uint64_t number)
{
    static const struct {
        uint16_t number;
        const char *name;
    } classes[] = {
        {4, "VGPR_16"},
        {15, "AV_32"},
        {16, "VS_32"},
        {19, "VGPR_32"},
        {25, "AGPR_32"},
        {28, "SReg_32"},
        {36, "SGPR_32"},
        {40, "AV_64"},
        {43, "VReg_64"},
        {44, "AV_64_Align2"},
        {47, "VReg_64_Align2"},
        {52, "AReg_64"},
        {61, "AReg_64_Align2"},
        {67, "SReg_64"},
        {71, "SGPR_64"},
        {77, "VReg_96"},
        {81, "VReg_96_Align2"},
        {100, "SGPR_96"},
        {107, "VReg_128"},
        {112, "VReg_128_Align2"},
        {121, "AReg_128"},
        {132, "AReg_128_Align2"},
        {149, "SGPR_128"},
        {283, "VReg_256"},
        {286, "VReg_256_Align2"},
        {327, "SGPR_256"},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].number == number)
            return classes[i].name;
    return NULL;
}

/* Bits 0 to 2 give the kind of the group. From bit 16 comes its class, or with bit 31 its tie. */
static void print_asm_group(Buffer *out, uint64_t bits, Dialects dialects)
{
    static const char *const kinds[] = {"",        "reguse", "regdef", "regdef-ec",
                                        "clobber", "imm",    "mem",    "mem"};
    enum { KIND_IMMEDIATE = 5 };
    uint64_t kind = bits & 7, detail = bits >> 16 & low_mask(14);
    buffer_format(out, " %s", kinds[kind]);
    if (bits >> 31 & 1)
        buffer_format(out, " tiedto:$%u", (unsigned)detail);
    else if (kind < KIND_IMMEDIATE && !(dialects & WITH_OTHER_CLASS_NUMBERS) &&
             asm_class_name(detail))
        buffer_format(out, ":%s", asm_class_name(detail));
}

unsigned print_asm_comment(const Printer *printer, const Inst *inst, unsigned index)
{
    Buffer *out = printer->out;
    uint64_t bits = (uint64_t)inst->src[index].value;
    buffer_add_string(out, " /*");
    if (index == 1)
        print_asm_properties(out, bits);
    else
        print_asm_group(out, bits, printer->function->dialects);
    buffer_add_string(out, " */");
    return index + 1 + (index == 1 ? 0 : (unsigned)(bits >> 3 & low_mask(13)));
}
