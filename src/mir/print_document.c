/* Whole documents: the IR module, a function's frame, and the blocks of its body. */
#include "mir/printer.h"
#include "mir/reader.h"

enum { FLUSH_SIZE = 16 << 10 };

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

static void end_line(Output *output)
{
    buffer_add_char(output->buffer, '\n');
    if (output->buffer->length >= FLUSH_SIZE)
        flush(output);
}

bool mir_print_module(MirReader *reader, const Document *document, MirSink sink)
{
    (void)reader;
    return sink.write(sink.context, document->text.start, document->text.length);
}

/* ---- Blocks ---- */

static void print_label(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    buffer_add_string(out, "  bb.");
    buffer_add_number(out, block_number(printer, block));
    if (block->syntax->name.length) {
        buffer_add_char(out, '.');
        buffer_add(out, block->syntax->name);
    }
    if (block->syntax->attributes.length) {
        buffer_add_string(out, " (");
        buffer_add(out, block->syntax->attributes);
        buffer_add_char(out, ')');
    }
    buffer_add_string(out, ":\n");
}

static void print_hex(Buffer *out, uint64_t value, unsigned digits, const char *alphabet)
{
    buffer_add_string(out, "0x");
    while (digits--)
        buffer_add_char(out, alphabet[value >> 4 * digits & 15]);
}

static bool has_equal_weights(const Block *block)
{
    for (uint32_t i = 1; i < block->successors.count; i++)
        if (block->successors.items[i].weight != block->successors.items[0].weight)
            return false;
    return true;
}

/* Returns whether there was anything to print. */
static bool print_successors(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    bool omit_weights = printer->simplify && has_equal_weights(block);
    if (block->syntax->has_evident_successors && (omit_weights || !block->successors.count))
        return false;
    buffer_add_string(out, "    successors:");
    for (uint32_t i = 0; i < block->successors.count; i++) {
        buffer_add(out, i ? TEXT(", %bb.") : TEXT(" %bb."));
        buffer_add_number(out, block_number(printer, block->successors.items[i].block));
        if (omit_weights)
            continue;
        buffer_add_char(out, '(');
        print_hex(out, block->successors.items[i].weight, 8, "0123456789abcdef");
        buffer_add_char(out, ')');
    }
    buffer_add_char(out, '\n');
    return true;
}

static void print_live_ins(Buffer *out, const Block *block)
{
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        LiveIn live_in = block->live_ins.items[i];
        buffer_add(out, i ? TEXT(", $") : TEXT("    liveins: $"));
        phys_print(out, live_in.reg);
        if (live_in.lanes != UINT64_MAX) {
            buffer_add_char(out, ':');
            print_hex(out, live_in.lanes, 16, "0123456789ABCDEF");
        }
    }
    if (block->live_ins.count)
        buffer_add_char(out, '\n');
}

static void print_block(const Printer *printer, const Block *block, Output *output)
{
    Buffer *out = printer->out;
    if (block->index) {
        buffer_add_string(out, "  ");
        end_line(output);
    }
    print_label(printer, block);
    bool has_head = print_successors(printer, block) || block->live_ins.count;
    print_live_ins(out, block);
    if (has_head && block->first)
        buffer_add_string(out, "  \n");

    bool in_bundle = false;
    FOR_EACH_INST (inst, block) {
        buffer_add_string(out, "    ");
        if (in_bundle)
            buffer_add_string(out, "  ");
        print_inst(printer, inst);
        bool member_follows = inst->next && inst->next->bundling == BUNDLE_MEMBER;
        if (member_follows != in_bundle)
            buffer_add(out, member_follows ? TEXT(" {") : TEXT("\n    }"));
        in_bundle = member_follows;
        end_line(output);
    }
}

/* ---- The frame ---- */

static void print_hint(const Printer *printer, const Reg *reg)
{
    if (reg->hint || reg->physical_hint.halves) {
        buffer_add_string(printer->out, ", preferred-register: '");
        print_value(printer, reg->hint ? virtual_register(reg->hint)
                                       : physical_register(reg->physical_hint));
        buffer_add_char(printer->out, '\'');
    } else if (!printer->simplify) {
        buffer_add_string(printer->out, ", preferred-register: ''");
    }
}

/* A register with a name has no id to list it under. */
static void print_registers(const Printer *printer, Output *output)
{
    const Function *function = printer->function;
    Buffer *out = printer->out;
    bool is_empty = true;
    uint32_t next_wwm = 0;
    buffer_add_string(out, "registers:");
    for (uint32_t i = 0; i < function->regs.count; i++) {
        const Reg *reg = function->regs.items[i];
        if (reg->name)
            continue;
        is_empty = false;
        end_line(output);
        buffer_add_string(out, "  - { id: ");
        buffer_add_number(out, register_number(printer, reg));
        buffer_add_string(out, ", class: ");
        buffer_add(out, reg->class->name);
        print_hint(printer, reg);
        if (next_wwm < function->syntax->wwm_regs.count &&
            function->syntax->wwm_regs.items[next_wwm] == reg) {
            buffer_add_string(out, ", flags: [ WWM_REG ]");
            next_wwm++;
        } else if (!printer->simplify) {
            buffer_add_string(out, ", flags: [  ]");
        }
        buffer_add_string(out, " }");
    }
    buffer_add(out, is_empty ? TEXT("       []\n") : TEXT("\n"));
}

static void print_piece(const Printer *printer, const Piece *piece, Output *output)
{
    buffer_add(printer->out, piece->text);
    if (piece->gap == GAP_REFERENCE)
        print_value(printer, piece->reference);
    else if (piece->gap == GAP_PROPERTY)
        buffer_add_string(printer->out,
                          property_holds(printer->function, piece->property) ? "true" : "false");
    else if (piece->gap == GAP_REGISTERS)
        print_registers(printer, output);
}

/* The name comes first and the body last, as LLVM's scripts for updating tests expect. */
bool mir_print_function(MirReader *reader, const Function *function, MirSink sink)
{
    const FunctionSyntax *syntax = function->syntax;
    Buffer *out = &reader->out;
    Output output = {out, sink, false};
    const Printer printer = {out, function, reader->options.as_llc, reader->options.simplify,
                             !reader->options.as_llc && target_wave_size(&function->target) == 32};
    out->length = 0;
    buffer_add_string(out, "---\nname:            ");
    buffer_add(out, syntax->name);
    buffer_add_char(out, '\n');
    for (uint32_t i = 0; i < syntax->frame.count; i++)
        print_piece(&printer, &syntax->frame.items[i], &output);
    if (!syntax->lists_registers && function->regs.count)
        print_registers(&printer, &output);
    if (syntax->has_body)
        buffer_add_string(out, "body:             |\n");
    FOR_EACH_BLOCK (block, function)
        print_block(&printer, block, &output);
    buffer_add_string(out, "...\n");
    return flush(&output);
}
