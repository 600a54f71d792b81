/* The names of registers, classes and blocks. */
#include "mir/parser.h"

#include <sys/param.h>

/* ---- Numbers ---- */

static Text key_of(const uint32_t *number)
{
    return (Text){(const char *)number, sizeof *number};
}

static void *numbering_get(const Numbering *numbering, uint32_t number)
{
    return number < numbering->dense_count ? numbering->dense[number]
                                           : table_get(&numbering->sparse, key_of(&number));
}

/* `number` must last as long as `item`. */
OUT_OF_LINE static void numbering_put(const Parser *parser, Numbering *numbering,
                                      const uint32_t *number, void *item)
{
    uint32_t most_dense = (uint32_t)(parser->document.length / 8);
    if (*number >= most_dense) {
        table_put(parser->arena, &numbering->sparse, key_of(number), item);
        return;
    }
    if (*number >= numbering->dense_count) {
        uint32_t count = MIN(2 * *number + 64, most_dense);
        void **dense = ARENA_ARRAY(parser->arena, void *, count);
        if (numbering->dense_count)
            memcpy(dense, numbering->dense, numbering->dense_count * sizeof *dense);
        numbering->dense = dense;
        numbering->dense_count = count;
    }
    numbering->dense[*number] = item;
}

/* ---- Registers ---- */

OUT_OF_LINE static bool parse_named_register(Parser *parser, Reg **reg)
{
    Text name = scan_run(&parser->in, CHARS_OF_REGISTER);
    if (!name.length)
        return scan_expected(&parser->in, "a register's number or name");
    *reg = table_get(&parser->named_regs, name);
    if (!*reg) {
        *reg = ir_allocate_register(parser->function);
        ir_edit_rarities(parser->function, *reg)->name = keep_text(parser, name);
        table_put(parser->arena, &parser->named_regs, name, *reg);
        ir_add_register(parser->function, *reg);
    }
    return true;
}

static Reg *numbered_register(Parser *parser, uint32_t number)
{
    Function *function = parser->function;
    Reg *reg = number < function->regs.count ? function->regs.items[number] : NULL;
    if (!reg || reg->number != number || reg_name(reg))
        reg = numbering_get(&parser->stray_regs, number);
    if (reg)
        return reg;
    reg = ir_allocate_register(parser->function);
    reg->number = number;
    ir_add_register(function, reg);
    if (reg->index != number)
        numbering_put(parser, &parser->stray_regs, &reg->number, reg);
    return reg;
}

/* virtual = NUMBER | NAME */
bool parse_virtual_register(Parser *parser, Reg **reg)
{
    if (!is_digit(*parser->in.at))
        return parse_named_register(parser, reg);
    uint64_t number;
    if (!scan_decimal(&parser->in, "a register number", LARGEST_NUMBER, &number))
        return false;
    *reg = numbered_register(parser, (uint32_t)number);
    return true;
}

static void offer_physical(Parser *parser, Suggestion *suggestion, PhysReg reg)
{
    Buffer name = {.arena = parser->arena};
    phys_print(&name, reg);
    PhysReg parsed;
    if (phys_parse(buffer_text(&name), &parsed))
        suggestion_offer(suggestion, buffer_text(&name));
}

SELDOM static bool report_unknown_register(Parser *parser, Text name)
{
    static const uint16_t special[] = {WORD_VCC, WORD_EXEC};
    Suggestion suggestion = {.typed = name};
    offer_physical(parser, &suggestion, PHYS_SCC);
    offer_physical(parser, &suggestion, PHYS_M0);
    offer_physical(parser, &suggestion, PHYS_WORDS(WORD_MODE, 1));
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        offer_physical(parser, &suggestion, PHYS_WORDS(special[i], 2));
        offer_physical(parser, &suggestion, PHYS_WORDS(special[i], 1));
        offer_physical(parser, &suggestion, PHYS_WORDS(special[i] + 1, 1));
    }
    /* And each short run that starts at the name's first number. */
    Scanner digits = {.at = name.start};
    while (digits.at != text_end(name) && !is_digit(*digits.at))
        digits.at++;
    unsigned first = (uint8_t)scan_digits(&digits);
    for (unsigned words = 1; words <= 8; words++) {
        offer_physical(parser, &suggestion, PHYS_WORDS(WORD_VGPR0 + first, words));
        if (first + words <= WORD_VCC)
            offer_physical(parser, &suggestion, PHYS_WORDS(WORD_SGPR0 + first, words));
    }
    return scan_unknown(&parser->in, "register", &suggestion);
}

SELDOM static bool add_physical_register(Parser *parser, Text name, PhysReg *reg)
{
    MirCodec *codec = parser->codec;
    if (!name.length)
        return scan_expected(&parser->in, "a register's name");
    if (!phys_parse(name, reg))
        return report_unknown_register(parser, name);
    PhysReg *known = ARENA_NEW(codec->arena, PhysReg);
    *known = *reg;
    table_put(codec->arena, &codec->registers, text_copy(codec->arena, name), known);
    return true;
}

/* physical = NAME */
bool parse_physical_register(Parser *parser, PhysReg *reg)
{
    Text name = scan_run(&parser->in, CHARS_OF_REGISTER);
    const PhysReg *known = table_get(&parser->codec->registers, name);
    if (!known)
        return add_physical_register(parser, name, reg);
    *reg = *known;
    return true;
}

/* subregister = NAME */
OUT_OF_LINE bool parse_subregister(Parser *parser, Subreg *sub)
{
    Text name = scan_run(&parser->in, CHARS_OF_REGISTER);
    if (!name.length)
        return scan_expected(&parser->in, "a subregister");
    if (subreg_parse(name, sub))
        return true;
    enum { COMMON_SUBREGISTERS = 40 }; /* those that start in the first four words */
    Suggestion suggestion = {.typed = name};
    for (int64_t number = 1; number <= COMMON_SUBREGISTERS && subreg_from_number(number, sub);
         number++) {
        Buffer known = {.arena = parser->arena};
        subreg_print(&known, *sub);
        suggestion_offer(&suggestion, buffer_text(&known));
    }
    return scan_unknown(&parser->in, "subregister", &suggestion);
}

/* ---- Classes ---- */

/* What a register has in place of a class before instruction selection: nothing, or a bank. */
static const RegClass generic_classes[] = {
    {.name = STATIC_PADDED_TEXT("_")},    {.name = STATIC_PADDED_TEXT("sgpr")},
    {.name = STATIC_PADDED_TEXT("vgpr")}, {.name = STATIC_PADDED_TEXT("agpr")},
    {.name = STATIC_PADDED_TEXT("vcc")},
};

SELDOM static const RegClass *add_class(MirCodec *codec, Text name)
{
    const RegClass *class = class_find(name);
    for (size_t i = 0; !class && i < COUNT_OF(generic_classes); i++)
        if (text_equal(generic_classes[i].name, name))
            class = &generic_classes[i];
    /* llc makes up further classes, and names them after those they come from. */
    if (!class && (text_contains(name, TEXT("_with_")) || text_contains(name, TEXT("_and_")))) {
        RegClass *made_up = ARENA_NEW(codec->arena, RegClass);
        made_up->name = text_copy_padded(codec->arena, name);
        class = made_up;
    }
    if (class)
        table_put(codec->arena, &codec->classes, class->name, (void *)class);
    return class;
}

SELDOM static bool report_unknown_class(const Parser *parser, Text name)
{
    Suggestion suggestion = {.typed = name};
    for (unsigned i = 0; class_at(i); i++)
        suggestion_offer(&suggestion, class_at(i)->name);
    return scan_unknown_word(&parser->in, "register class", &suggestion);
}

bool declare_class(Parser *parser, Reg *reg, Text name)
{
    if (reg->class && text_equal(reg->class->name, name))
        return true;
    const RegClass *class = table_get(&parser->codec->classes, name);
    if (!class)
        class = add_class(parser->codec, name);
    if (class && reg->class)
        return scan_error(&parser->in, name.start, "this register already has the class %.*s",
                          TEXT_ARGS(reg->class->name));
    /* Even a mistyped class is some class, or its absence would be a second error. */
    if (!reg->class)
        ir_set_class(reg, class ? class : &generic_classes[0]);
    return class || report_unknown_class(parser, name);
}

/* class = NAME. */
bool parse_class(Parser *parser, Reg *reg)
{
    Scanner *in = &parser->in;
    Text name = scan_run(in, CHARS_OF_REGISTER);
    return name.length ? declare_class(parser, reg, name) : scan_expected(in, "a register class");
}

/* ---- Blocks ---- */

/* block = NUMBER */
bool parse_block_number(Parser *parser, Block **block)
{
    Location location = scan_location(&parser->in);
    uint64_t number;
    if (!scan_decimal(&parser->in, "a block number", LARGEST_NUMBER, &number))
        return false;
    *block = numbering_get(&parser->blocks, (uint32_t)number);
    if (!*block) {
        *block = ir_allocate_block(parser->function);
        (*block)->number = (uint32_t)number;
        (*block)->location = location;
        (*block)->syntax = ARENA_NEW(parser->arena, BlockSyntax);
        numbering_put(parser, &parser->blocks, &(*block)->number, *block);
        VECTOR_PUSH(parser->arena, parser->mentioned_blocks, *block);
    }
    return true;
}
