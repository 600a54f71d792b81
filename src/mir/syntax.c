#include "mir/syntax.h"

#include "mir/mir.h"
#include "mir/scanner.h"

#include <ctype.h>
#include <stdlib.h>

const Text inst_flag_names[] = {
    STATIC_TEXT("frame-setup"),
    STATIC_TEXT("frame-destroy"),
    STATIC_TEXT("nnan"),
    STATIC_TEXT("ninf"),
    STATIC_TEXT("nsz"),
    STATIC_TEXT("arcp"),
    STATIC_TEXT("contract"),
    STATIC_TEXT("afn"),
    STATIC_TEXT("reassoc"),
    STATIC_TEXT("nuw"),
    STATIC_TEXT("nsw"),
    STATIC_TEXT("exact"),
    STATIC_TEXT("nofpexcept"),
    STATIC_TEXT("nomerge"),
    STATIC_TEXT("unpredictable"),
    STATIC_TEXT("noconvergent"),
    STATIC_TEXT("nneg"),
    STATIC_TEXT("disjoint"),
    STATIC_TEXT("nusw"),
    STATIC_TEXT("samesign"),
    STATIC_TEXT("inbounds"),
    STATIC_TEXT("lr-split"),
    STATIC_TEXT("nonnull"),
    STATIC_TEXT("bb-prolog"),
    STATIC_TEXT("override_convergence"),
};

static bool has_phis(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        if (block->first && op_of(block->first) == PHI)
            return true;
    return false;
}

static bool is_in_ssa_form(const Function *function)
{
    for (uint32_t i = 0; function->has_had_rival_defs && i < function->regs.count; i++)
        if (function->regs.items[i]->def_count > 1 || function->regs.items[i]->has_partial_def)
            return false;
    return true;
}

bool property_holds(const Function *function, Property property)
{
    if (property == PROPERTY_NO_PHIS)
        return !has_phis(function);
    return property == PROPERTY_SSA ? is_in_ssa_form(function) : !function->regs.count;
}

/* ---- Names in the IR module ---- */

/* Takes one character out of a YAML scalar that stood between these quotes. */
static unsigned char next_of_scalar(const char **at, const char *end, char quote)
{
    static const char letters[] = "0abtnvfre", meanings[] = "\0\a\b\t\n\v\f\r\033";
    char c = *(*at)++;
    if (*at == end || c != (quote == '"' ? '\\' : '\''))
        return (unsigned char)c;
    c = *(*at)++;
    if (c == 'x' && end - *at >= 2) {
        *at += 2;
        return (unsigned char)strtoul((const char[]){(*at)[-2], (*at)[-1], '\0'}, NULL, 16);
    }
    const char *letter = strchr(letters, c);
    return (unsigned char)(letter ? meanings[letter - letters] : c);
}

Text mir_name_in_module(const Function *function)
{
    char quote = *function->syntax->name.start;
    if (quote != '"' && quote != '\'')
        return function->name;
    Buffer name = {.arena = function->arena};
    for (const char *at = function->name.start, *end = text_end(function->name); at != end;) {
        unsigned char c = next_of_scalar(&at, end, quote);
        if (c == '\\')
            buffer_add_string(&name, "\\\\");
        else
            buffer_format(&name, isprint(c) && c != '"' ? "%c" : "\\%02X", c);
    }
    return buffer_text(&name);
}

Text mir_ir_block_name(const Block *block)
{
    Text reference = text_from(block->syntax->attributes, TEXT("%ir-block."));
    if (block->syntax->name.length || !reference.length)
        return block->syntax->name;
    return scan_run(&(Scanner){.at = reference.start + strlen("%ir-block.")}, CHARS_OF_WORD);
}
