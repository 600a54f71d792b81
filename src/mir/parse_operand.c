/* Operands. Those that no pass looks into are checked for their outline and kept as text. */
#include "isa/families.h"
#include "mir/parser.h"

const Text *keep_text(Parser *parser, Text text)
{
    Text *kept = arena_take(parser->arena, sizeof text);
    *kept = text;
    return kept;
}

/* ---- Registers ---- */

enum { NOT_A_FLAG = -1 };

/* The OperandFlag bits of the word that comes next. */
static int accept_register_flag(Scanner *in)
{
    if (scan_accept_word(in, "implicit"))
        return OPERAND_IMPLICIT;
    if (scan_accept_word(in, "killed"))
        return OPERAND_KILLED;
    if (scan_accept_word(in, "implicit-def"))
        return OPERAND_IMPLICIT | OPERAND_DEF;
    if (scan_accept_word(in, "dead"))
        return OPERAND_DEAD;
    if (scan_accept_word(in, "undef"))
        return OPERAND_UNDEF;
    if (scan_accept_word(in, "renamable"))
        return OPERAND_RENAMABLE;
    if (scan_accept_word(in, "early-clobber"))
        return OPERAND_EARLY_CLOBBER;
    if (scan_accept_word(in, "def"))
        return OPERAND_DEF;
    if (scan_accept_word(in, "internal"))
        return OPERAND_INTERNAL;
    return scan_accept_word(in, "debug-use") ? 0 : NOT_A_FLAG;
}

/* tie = "(" "tied-def" NUMBER ")" */
static bool parse_tie(Scanner *in, Operand *operand)
{
    uint64_t index;
    scan_spaces(in);
    if (!scan_decimal(in, "the index of a tied def", UINT8_MAX - 1, &index))
        return false;
    operand->tied_def = (uint8_t)(index + 1);
    return scan_expect_mark(in, ')');
}

/* type = "(" ("s32" | "p1" | "<2 x s16>" | ...) ")" */
static bool parse_type(Parser *parser, Reg *reg)
{
    Scanner *in = &parser->in;
    const char *start = in->at++;
    while (char_is(*in->at, CHARS_OF_WORD) || *in->at == ' ' || *in->at == '<' || *in->at == '>')
        in->at++;
    if (in->at == start + 1 || !scan_accept(in, ")"))
        return scan_expected(in, in->at == start + 1 ? "a type" : "')'");
    if (!reg_rarities(reg).type)
        ir_edit_rarities(parser->function, reg)->type =
            keep_text(parser, text_between(start, in->at));
    scan_spaces(in);
    return true;
}

/* suffixes = ["." subregister] [":" CLASS] [type] [tie]
 * A physical register may have only a tie. */
static bool parse_suffixes(Parser *parser, Operand *operand, bool is_late_def)
{
    Scanner *in = &parser->in;
    if (is_virtual(*operand) && scan_accept(in, ".") && !parse_subregister(parser, &operand->sub))
        return false;
    scan_spaces(in);
    if (is_virtual(*operand) && in->at[1] != ':' && scan_mark(in, ':')) {
        if (!parse_class(parser, operand->reg))
            return false;
        parser->syntax->late_defs_show_class |= is_late_def && !reg_name(operand->reg);
        scan_spaces(in);
    }
    if (*in->at != '(')
        return true;
    if (is_virtual(*operand) && !scan_sees(in, "(tied-def") && !parse_type(parser, operand->reg))
        return false;
    return !scan_accept(in, "(tied-def") || parse_tie(in, operand);
}

/* register = {FLAG} ("%" virtual | "$" physical | "_") suffixes
 * `flags` are those that its place implies. The operand is of kind OPERAND_NONE, and nothing has
 * been read, if no register comes next. */
static bool parse_register(Parser *parser, int flags, Operand *operand)
{
    Scanner *in = &parser->in;
    const char *start = in->at;
    bool is_result = flags & OPERAND_DEF;
    for (int flag; *in->at >= 'a' && (flag = accept_register_flag(in)) != NOT_A_FLAG;) {
        flags |= flag;
        scan_spaces(in);
    }
    if (flags & (flags & OPERAND_DEF ? OPERAND_KILLED : OPERAND_DEAD))
        return scan_error(in, start, "'dead' is for a def, and 'killed' for a use");
    parser->written.implicit_count += (flags & OPERAND_IMPLICIT) != 0;
    bool has_percent = scan_accept(in, "%");
    *operand = (Operand){.kind = has_percent ? OPERAND_VIRTUAL : OPERAND_PHYSICAL,
                         .flags = (uint8_t)flags};
    if (has_percent) {
        if (!parse_virtual_register(parser, &operand->reg))
            return false;
    } else if (scan_accept(in, "$")) {
        if (!parse_physical_register(parser, &operand->phys))
            return false;
    } else if (!scan_accept_word(in, "_")) {
        operand->kind = OPERAND_NONE;
        return in->at == start || scan_expected(in, "a register");
    }
    return *in->at == ',' || *in->at == '\n' ||
           parse_suffixes(parser, operand, !is_result && is_def(*operand));
}

/* ---- Other operands ---- */

/* immediate = ["-"] NUMBER */
static bool parse_immediate(Scanner *in, Operand *operand)
{
    const char *start = in->at;
    bool negative = scan_accept(in, "-");
    uint64_t magnitude;
    if (!scan_decimal(in, "a number", negative ? UINT64_C(1) << 63 : UINT64_MAX, &magnitude))
        return false;
    if (char_is(*in->at, CHARS_OF_WORD))
        return scan_error(in, start, "an immediate must be a decimal integer");
    *operand = immediate((int64_t)(negative ? -magnitude : magnitude));
    return true;
}

static bool parse_as_text(Parser *parser, OperandKind kind, Operand *operand)
{
    Text text;
    if (!scan_balanced(&parser->in, ",:{", &text))
        return false;
    *operand = (Operand){.kind = (uint8_t)kind, .text = keep_text(parser, text)};
    return true;
}

/* "%bb." block ["." NAME] | "%subreg." subregister | "%stack." ... | register */
static bool parse_percent_operand(Parser *parser, Operand *operand)
{
    Scanner *in = &parser->in;
    if (scan_accept(in, "%subreg.")) {
        *operand = subreg_index(WHOLE_REGISTER);
        return parse_subregister(parser, &operand->sub);
    }
    if (scan_accept(in, "%bb.")) {
        *operand = (Operand){.kind = OPERAND_BLOCK};
        if (!parse_block_number(parser, &operand->block))
            return false;
        if (*in->at == '.')
            scan_run(in, CHARS_OF_WORD);
        return true;
    }
    if (scan_sees(in, "%stack.") || scan_sees(in, "%fixed-stack."))
        return parse_as_text(parser, OPERAND_FRAME_INDEX, operand);
    if (scan_sees(in, "%const.") || scan_sees(in, "%jump-table.") || scan_sees(in, "%ir-block."))
        return parse_as_text(parser, OPERAND_OTHER, operand);
    return parse_register(parser, 0, operand);
}

/* "i32", "s64" or "p1", which a constant follows. */
static bool is_type_name(Text word)
{
    return word.length > 1 && strchr("isp", word.start[0]) && is_digit(word.start[1]);
}

/* After LLVM 22, the flags of inline assembly are words: "regdef:VGPR_32", "reguse tiedto:$0". */
static bool starts_assembly_flags(Text word)
{
    return name_matches(word,
                        "sideeffect mayload maystore isconvergent alignstack unwind attdialect "
                        "inteldialect reguse regdef regdef-ec clobber imm mem func");
}

static bool parse_assembly_flags(Parser *parser, Operand *operand)
{
    Scanner *in = &parser->in;
    const char *start = in->at;
    Text part;
    do {
        if (!scan_balanced(in, ",:{", &part))
            return false;
    } while (!scan_sees(in, "::") && scan_accept(in, ":"));
    *operand = (Operand){.kind = OPERAND_OTHER, .text = keep_text(parser, trimmed(start, in->at))};
    return true;
}

SELDOM static bool parse_keyword_operand(Parser *parser, Operand *operand)
{
    static const char *const keywords[] = {
        "intrinsic", "intpred",      "floatpred",    "shufflemask",   "half",    "bfloat",
        "float",     "double",       "fp128",        "blockaddress",  "liveout", "lanemask",
        "distinct",  "target-index", "target-flags", "dbg-instr-ref",
    };
    static const char *const register_flags[] = {
        "implicit", "implicit-def", "killed",   "dead",
        "undef",    "renamable",    "internal", "early-clobber",
    };
    Scanner ahead = parser->in;
    Text word = scan_run(&ahead, CHARS_OF_WORD);
    if (!word.length)
        return scan_expected(&parser->in, "an operand");
    if (text_starts_with(word, TEXT("csr_")) || text_starts_with(word, TEXT("amdgpu_")) ||
        text_is(word, "CustomRegMask"))
        return parse_as_text(parser, OPERAND_REGISTER_MASK, operand);
    if (starts_assembly_flags(word))
        return parse_assembly_flags(parser, operand);

    bool known = is_type_name(word);
    for (size_t i = 0; !known && i < COUNT_OF(keywords); i++)
        known = text_is(word, keywords[i]);
    if (!known) {
        Suggestion suggestion = {.typed = word};
        for (size_t i = 0; i < COUNT_OF(register_flags); i++)
            suggestion_offer(&suggestion, text_of(register_flags[i]));
        return scan_unknown_word(&parser->in, "operand", &suggestion);
    }
    if (!parse_as_text(parser, OPERAND_OTHER, operand))
        return false;
    if (text_is(word, "target-flags") && text_contains(*operand->text, TEXT(") @")))
        operand->kind = OPERAND_GLOBAL;
    return true;
}

/* What is no register, and starts with neither a digit nor a percent sign. */
static bool parse_symbol(Parser *parser, Operand *operand)
{
    char first = *parser->in.at;
    if (first == '@')
        return parse_as_text(parser, OPERAND_GLOBAL, operand);
    /* A dot starts the mnemonic for an immediate, as in "S_DELAY_ALU .id0_VALU_DEP_1". */
    if (first == '.' || first == '&' || first == '!' || first == '<')
        return parse_as_text(parser, OPERAND_OTHER, operand);
    return parse_keyword_operand(parser, operand);
}

/* operand = register | immediate | block | subregister index | symbol | KEYWORD ... */
bool parse_operand(Parser *parser, Operand *operand)
{
    Scanner *in = &parser->in;
    if (is_digit(*in->at) || *in->at == '-')
        return parse_immediate(in, operand);
    if (*in->at == '%' && !is_digit(in->at[1]))
        return parse_percent_operand(parser, operand);
    return parse_register(parser, 0, operand) &&
           (operand->kind != OPERAND_NONE || parse_symbol(parser, operand));
}

/* ---- Lists of operands ---- */

SELDOM static bool make_room_for_operand(Parser *parser)
{
    Written *written = &parser->written;
    if (written->count == MOST_OPERANDS)
        return scan_error(&parser->in, parser->in.at, "an instruction may have at most %d operands",
                          MOST_OPERANDS);
    Operand *old = written->operands;
    written->capacity =
        written->count < MOST_OPERANDS / 4 ? 4 * written->count + 32 : MOST_OPERANDS;
    written->operands = ARENA_ARRAY(parser->arena, Operand, written->capacity);
    written->spare =
        ARENA_ARRAY(parser->arena, Operand, written->capacity + MAX_RESULTS + MAX_SOURCES);
    if (old)
        memcpy(written->operands, old, written->count * sizeof *old);
    return true;
}

/* Where the next operand goes. NULL after an error. */
static Operand *next_operand(Parser *parser)
{
    Written *written = &parser->written;
    return written->count < written->capacity || make_room_for_operand(parser)
               ? &written->operands[written->count]
               : NULL;
}

/* defs = [register {"," register} "="] */
bool parse_defs(Parser *parser)
{
    Scanner *in = &parser->in;
    Written *written = &parser->written;
    written->count = written->def_count = written->implicit_count = 0;
    do {
        Operand *def = next_operand(parser);
        if (!def || !parse_register(parser, OPERAND_DEF, def))
            return false;
        if (def->kind == OPERAND_NONE)
            return !written->count || scan_expected(in, "a register");
        written->def_count = ++written->count;
    } while (scan_mark(in, ','));
    return scan_expect_mark(in, '=');
}

static bool sees_attachment(const Scanner *in)
{
    return scan_sees(in, "debug-location ") || scan_sees(in, "debug-instr-number ") ||
           scan_sees(in, "pre-instr-symbol ") || scan_sees(in, "post-instr-symbol ") ||
           scan_sees(in, "heap-alloc-marker ") || scan_sees(in, "pcsections ") ||
           scan_sees(in, "cfi-type ") || scan_sees(in, "mmra ") ||
           scan_sees(in, "deactivation-symbol ");
}

static bool sees_end_of_operands(const Scanner *in)
{
    char next = *in->at;
    if (next < 'c' || next == 'i' || next == 'k')
        return next == '\n' || next == ':';
    return next == '{' || sees_attachment(in);
}

/* operands = [operand {"," operand}] */
bool parse_operands(Parser *parser)
{
    Scanner *in = &parser->in;
    while (!sees_end_of_operands(in)) {
        Operand *operand = next_operand(parser);
        if (!operand || !parse_operand(parser, operand))
            return false;
        parser->written.count++;
        if (!scan_comma(in))
            return *in->at == '\n' || *in->at == '{' || scan_sees(in, "::") ||
                   scan_expected(in, "',' or the end of the line");
    }
    return true;
}

/* A frame directive has a grammar of its own, and is kept as one operand. */
bool parse_frame_directive(Parser *parser)
{
    Operand *operand = next_operand(parser);
    Text text;
    if (!operand || !scan_balanced(&parser->in, "{", &text))
        return false;
    *operand = (Operand){.kind = OPERAND_OTHER, .text = keep_text(parser, text)};
    parser->written.count += text.length != 0;
    return true;
}
