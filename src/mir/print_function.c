/* A whole function: its frame, and the blocks of its body. */
#include "mir/codec.h"
#include "mir/printer.h"

/* Two flushes that wait for their turn then fit in one chunk of an arena. */
enum { FLUSH_SIZE = 15 << 10 };

typedef struct Output {
    Buffer *buffer;
    MirSink sink;
    bool failed;
} Output;

static bool flush(Output *output)
{
    Buffer *buffer = output->buffer;
    if (buffer->length && !output->failed)
        output->failed = !output->sink.write(output->sink.context, buffer->bytes, buffer->length);
    buffer->length = 0;
    return !output->failed;
}

/* Between lines: passes on a full buffer, and leaves fresh room. */
static inline char *settle(Output *output, char *at)
{
    Buffer *buffer = output->buffer;
    if (at - buffer->bytes < FLUSH_SIZE)
        return pen_room(buffer, at);
    pen_up(buffer, at);
    flush(output);
    return pen_down(buffer);
}

/* ---- Blocks ---- */

static char *put_label(const Printer *printer, char *at, const Block *block)
{
    at = write_number(put(at, "  bb."), block_number(printer, block));
    if (block->syntax->name.length)
        at = put_text(printer->out, put(at, "."), block->syntax->name);
    if (block->syntax->attributes.length)
        at = put(put_text(printer->out, put(at, " ("), block->syntax->attributes), ")");
    return put(at, ":\n");
}

static char *put_hex(char *at, uint64_t value, unsigned digits, const char *alphabet)
{
    at = put(at, "0x");
    while (digits--)
        *at++ = alphabet[value >> 4 * digits & 15];
    return at;
}

static bool shows_weights(const Printer *printer, const Block *block)
{
    bool are_equal = true;
    for (uint32_t i = 1; i < block->successors.count; i++)
        are_equal &= block->successors.items[i].weight == block->successors.items[0].weight;
    return block->successors.count && !(printer->simplify && are_equal);
}

static char *put_successors(const Printer *printer, char *at, const Block *block, bool with_weights)
{
    at = put(at, "    successors:");
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Successor successor = block->successors.items[i];
        at = put(pen_room(printer->out, i ? put(at, ",") : at), " %bb.");
        at = write_number(at, block_number(printer, successor.block));
        if (with_weights)
            at = put(put_hex(put(at, "("), successor.weight, 8, "0123456789abcdef"), ")");
    }
    return put(at, "\n");
}

static char *put_live_ins(const Printer *printer, char *at, const Block *block)
{
    at = put(at, "    liveins: ");
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        LiveIn live_in = block->live_ins.items[i];
        at = put_value(printer, i ? put(at, ", ") : at, physical_register(live_in.reg));
        if (live_in.lanes != UINT64_MAX)
            at = put_hex(put(at, ":"), live_in.lanes, 16, "0123456789ABCDEF");
    }
    return put(at, "\n");
}

/* A blank line holds the body's two spaces of indentation. */
static char *put_block_head(const Printer *printer, char *at, const Block *block)
{
    at = put_label(printer, block->index && !printer->terse ? put(at, "  \n") : at, block);
    bool with_weights = shows_weights(printer, block);
    bool has_successors = with_weights || !block->syntax->has_evident_successors;
    if (has_successors)
        at = put_successors(printer, at, block, with_weights);
    if (block->live_ins.count)
        at = put_live_ins(printer, at, block);
    bool has_lists = has_successors || block->live_ins.count;
    return has_lists && block->first && !printer->terse ? put(at, "  \n") : at;
}

static char *put_block(const Printer *printer, char *at, const Block *block, Output *output)
{
    at = put_block_head(printer, settle(output, at), block);
    bool in_bundle = false;
    FOR_EACH_INST (inst, block) {
        at = put(settle(output, at), "    ");
        at = put_inst(printer, in_bundle ? put(at, "  ") : at, inst);
        bool member_follows = inst->next && inst->next->bundling == BUNDLE_MEMBER;
        if (member_follows != in_bundle)
            at = member_follows ? put(at, " {") : put(at, "\n    }");
        in_bundle = member_follows;
        at = put(at, "\n");
    }
    return at;
}

/* ---- The frame ---- */

/* llc writes each register's empty hint and flags, which are a fifth of a real file. */
static bool shows_empty_keys(const Printer *printer)
{
    return printer->as_llc && !printer->simplify;
}

/* llc cannot read a hint at a register that has a name. */
static char *put_hint(const Printer *printer, char *at, const Reg *reg)
{
    Reg *preferred = reg_rarities(reg).hint;
    if (preferred ? reg_name(preferred) != NULL : !reg->physical_hint.halves)
        return shows_empty_keys(printer) ? put(at, ", preferred-register: ''") : at;
    Operand hint = preferred ? virtual_register(preferred) : physical_register(reg->physical_hint);
    return put(put_value(printer, put(at, ", preferred-register: '"), hint), "'");
}

static bool has_hint(const Reg *reg)
{
    return reg_rarities(reg).hint || reg->physical_hint.halves;
}

/* Those from `next` on that are this register's. */
static char *put_anti_hints(const Printer *printer, char *at, const Reg *reg, uint32_t *next)
{
    const FunctionSyntax *syntax = printer->function->syntax;
    uint32_t first = *next;
    for (; *next < syntax->anti_hints.count && syntax->anti_hints.items[*next].reg == reg;
         ++*next) {
        at = pen_room(printer->out, at);
        at = *next == first ? put(at, ", anti-hints: [ '") : put(at, "', '");
        at = put_value(printer, at, virtual_register(syntax->anti_hints.items[*next].avoided));
    }
    return *next == first ? at : put(at, "' ]");
}

/* A register with a name has no id to list it under. */
static char *put_registers(const Printer *printer, char *at, Output *output)
{
    const Function *function = printer->function;
    const FunctionSyntax *syntax = function->syntax;
    bool is_empty = true;
    uint32_t next_wwm = 0, next_anti_hint = 0;
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        bool is_wwm = next_wwm < syntax->wwm_regs.count && syntax->wwm_regs.items[next_wwm] == reg;
        next_wwm += is_wwm;
        if (reg_name(reg) || (printer->terse && !is_wwm && !has_hint(reg)))
            continue;
        at = is_empty ? put(at, "registers:") : at;
        is_empty = false;
        at = write_number(put(settle(output, at), "\n  - { id: "), register_number(printer, reg));
        at = put_padded(printer->out, put(at, ", class: "), class_name(printer, reg));
        at = put_hint(printer, at, reg);
        if (is_wwm)
            at = put(at, ", flags: [ WWM_REG ]");
        else if (shows_empty_keys(printer) && !(function->dialects & WITHOUT_REGISTER_FLAGS))
            at = put(at, ", flags: [  ]");
        at = put(put_anti_hints(printer, at, reg, &next_anti_hint), " }");
    }
    if (!is_empty)
        return put(at, "\n");
    return printer->terse ? at : put(at, "registers:       []\n");
}

static char *put_piece(const Printer *printer, char *at, const Piece *piece, Output *output)
{
    at = put_text(printer->out, at, piece->text);
    switch (piece->gap) {
    case GAP_REFERENCE:
        return put_value(printer, at, piece->reference);
    case GAP_PROPERTY:
        return property_holds(printer->function, piece->property) ? put(at, "true")
                                                                  : put(at, "false");
    case GAP_REGISTERS:
        return put_registers(printer, at, output);
    case GAP_TEXT:
        return put_text(printer->out, at, piece->new_text);
    default:
        return at;
    }
}

/* The name comes first and the body last, as LLVM's scripts for updating tests expect. */
HOT_PATH bool mir_print_function(const Function *function, MirSink sink)
{
    const FunctionSyntax *syntax = function->syntax;
    const MirOptions *options = &syntax->codec->options;
    Buffer *out = &syntax->codec->out;
    Output output = {out, sink, false};
    const Printer printer = {out,
                             function,
                             options->as_llc,
                             options->simplify,
                             !options->as_llc && target_wave_size(&function->target) == 32,
                             options->terse};
    out->length = 0;
    buffer_room(out, FLUSH_SIZE + 2 * PEN_ROOM); /* so that it need not grow step by step */
    char *at = put(put_text(out, put(pen_down(out), "---\nname:            "), syntax->name), "\n");
    for (uint32_t i = 0; i < syntax->frame.count; i++)
        at = put_piece(&printer, at, &syntax->frame.items[i], &output);
    if (!syntax->lists_registers && function->regs.count)
        at = put_registers(&printer, at, &output);
    if (syntax->has_body)
        at = put(at, "body:             |\n");
    FOR_EACH_BLOCK (block, function)
        at = put_block(&printer, at, block, &output);
    pen_up(out, put(at, "...\n"));
    return flush(&output);
}
