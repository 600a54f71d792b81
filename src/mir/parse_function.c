/* One function: its parts are read, and then what can only be judged of the whole. */
#include "mir/module.h"
#include "mir/parser.h"

/* Where an instruction's line names a register, looking after the opcode for a use. */
static Location locate_register(const Inst *inst, Operand operand, Text name)
{
    Text line = location_line(inst->location);
    const char *at = is_def(operand) ? line.start : inst->location.at;
    while ((at = memmem(at, (size_t)(text_end(line) - at), name.start, name.length))) {
        if (!char_is(at[name.length], CHARS_OF_REGISTER))
            return (Location){at, inst->location.line};
        at++;
    }
    return inst->location;
}

/* What is wrong with one mention of a register, or NULL. `defined`: a def came before it. */
static const char *register_problem(const Parser *parser, const Inst *inst, Operand operand,
                                    bool defined, bool is_whole)
{
    const Reg *reg = operand.reg;
    bool is_read = needs_value(operand) && !has_trait(inst, TRAIT_DEBUG);
    /* As in llc, a function that does not track liveness may read what it never defines. */
    if (is_whole && !reg->def_count && is_read &&
        (parser->function->tracks_liveness || !reg->class))
        return "is never defined";
    if (is_whole && !reg->class)
        return "has no register class";
    if (!is_def(operand) || parser->claims[PROPERTY_SSA] != CLAIM_TRUE)
        return NULL;
    if (operand.sub.halves)
        return "is defined in parts, but the function has isSSA: true";
    return defined ? "is defined a second time, but the function has isSSA: true" : NULL;
}

typedef struct Mentions {
    bool defined, reported;
} Mentions;

static void report_registers_of(Parser *parser, const Inst *inst, Mentions *mentions, bool is_whole)
{
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_virtual(*operand))
            continue;
        Mentions *so_far = &mentions[operand->reg->index];
        const char *problem = register_problem(parser, inst, *operand, so_far->defined, is_whole);
        so_far->defined |= is_def(*operand);
        if (!problem || so_far->reported || parser->in.diagnostics->errors >= MOST_ERRORS)
            continue;
        so_far->reported = true;
        Buffer name = {.arena = parser->arena};
        mir_print_operand(&name, virtual_register(operand->reg));
        Location location = locate_register(inst, *operand, buffer_text(&name));
        parser->in.line = location.line;
        scan_error(&parser->in, location.at, "%s %s", name.bytes, problem);
    }
}

/* `is_whole` is false if an error left out a line, and so perhaps a def. */
static void report_registers(Parser *parser, bool is_whole)
{
    const Function *function = parser->function;
    Mentions *mentions = ARENA_ARRAY(parser->arena, Mentions, function->regs.count);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            report_registers_of(parser, inst, mentions, is_whole);
    parser->in.line = function->location.line;
    for (uint32_t i = 0; is_whole && i < function->regs.count; i++) {
        Reg *reg = function->regs.items[i];
        if (reg->class || mentions[i].reported)
            continue;
        Buffer name = {.arena = parser->arena};
        mir_print_operand(&name, virtual_register(reg));
        scan_error(&parser->in, function->location.at, "a field names %s, which has no class",
                   buffer_text(&name).start);
    }
}

static bool has_doubtful_register(const Function *function)
{
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        if (!reg->class || (reg->use_count && !reg->def_count))
            return true;
    }
    return false;
}

static void report_undefined_blocks(Parser *parser)
{
    for (uint32_t i = 0; i < parser->mentioned_blocks.count; i++) {
        const Block *block = parser->mentioned_blocks.items[i];
        parser->in.line = block->location.line;
        if (!block->syntax->is_defined)
            scan_error(&parser->in, block->location.at - strlen("%bb."), "there is no block bb.%u",
                       block->number);
    }
}

/* A property holds if it is true of the body, unless the frame denies it. */
static bool settle_property(Parser *parser, Property property, const char *if_untrue)
{
    if (parser->claims[property] == CLAIM_FALSE)
        return false;
    bool holds = property_holds(parser->function, property);
    Location claim = parser->claim_locations[property];
    parser->in.line = claim.line;
    if (!holds && parser->claims[property] == CLAIM_TRUE && if_untrue)
        scan_error(&parser->in, claim.at, "%s", if_untrue);
    return holds;
}

static void finish_function(Parser *parser, bool is_whole)
{
    Function *function = parser->function;
    function->is_ssa = settle_property(parser, PROPERTY_SSA, NULL);
    function->is_allocated =
        settle_property(parser, PROPERTY_NO_VREGS, "the function has virtual registers");
    settle_property(parser, PROPERTY_NO_PHIS, "the function has a PHI");
    if (has_doubtful_register(function) ||
        (!function->is_ssa && parser->claims[PROPERTY_SSA] == CLAIM_TRUE))
        report_registers(parser, is_whole);
    if (is_whole)
        report_undefined_blocks(parser);

    /* gfx12 has neither mode bit, and behaves as if both were set. */
    if (function->target.generation >= GFX12)
        function->mode.ieee = function->mode.dx10_clamp = true;
}

/* llc writes more than this for each virtual register, with its entry in `registers:`. */
enum { TEXT_PER_REGISTER = 96 };

MirCodec *mir_new_codec(Arena *arena, const MirOptions *options)
{
    MirCodec *codec = ARENA_NEW(arena, MirCodec);
    codec->arena = codec->opcodes.arena = codec->terms.arena = codec->out.arena = arena;
    codec->options = *options;
    return codec;
}

const Unmodelled *mir_unmodelled_named(const Function *function, Text name)
{
    return opcodes_by_name(&function->syntax->codec->opcodes, name)->unmodelled;
}

/* False if it has no name that can be read. */
static bool name_function(Function *function, const Document *document, Diagnostics *diagnostics)
{
    FunctionName name = find_name(document, diagnostics);
    function->name = name.text;
    function->syntax->name = name.written;
    function->location = name.line ? (Location){name.text.start, name.line}
                                   : (Location){document->text.start, document->first_line};
    if (!name.is_valid)
        return false;
    module_describe_function(document->module, function, diagnostics);
    if (document->namesake_line)
        diagnose(diagnostics, SEVERITY_ERROR, function->location,
                 "function '%.*s' is already defined, on line %u", TEXT_ARGS(name.text),
                 document->namesake_line);
    return true;
}

Function *mir_parse_with(MirCodec *codec, const Document *document, Arena *arena,
                         Diagnostics *diagnostics)
{
    Function *function = ARENA_NEW(arena, Function);
    function->arena = arena;
    function->syntax = ARENA_NEW(arena, FunctionSyntax);
    function->terms = &codec->terms;
    function->syntax->codec = codec;
    VECTOR_EXPECT(arena, function->regs, (uint32_t)(document->text.length / TEXT_PER_REGISTER));
    function->target = target_generic();
    function->mode = (FpMode){true, true, true, true, true, true};
    phys_parse(TEXT("private_rsrc_reg"), &function->scratch_descriptor);

    Parser parser = {.in = {document->text.start, document->first_line, diagnostics},
                     .document = document->text,
                     .codec = codec,
                     .arena = arena,
                     .function = function,
                     .syntax = function->syntax,
                     .forms_met = ARENA_ARRAY(arena, uint32_t, OP_COUNT)};
    unsigned errors = diagnostics->errors;
    bool has_name = name_function(function, document, diagnostics);
    unsigned errors_before_fields = diagnostics->errors;
    dialects_begin(&parser, document->module->dialects);
    parse_fields(&parser);
    dialects_end(&parser);
    finish_function(&parser, diagnostics->errors == errors_before_fields);
    if (!has_name && diagnostics->errors == errors)
        diagnose(diagnostics, SEVERITY_ERROR, function->location, "this function has no 'name:'");
    return diagnostics->errors == errors ? function : NULL;
}
