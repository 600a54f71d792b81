/* Memory operands. They are kept as written, beside what the IR needs to know of them. */
#include "mir/parser.h"

/* The flags that hold for an instruction only if each of its memory operands has them. */
enum { PROMISES = MEMORY_INVARIANT | MEMORY_DEREFERENCEABLE | MEMORY_GOT };

static unsigned flag_named(Text word)
{
    if (text_is(word, "invariant"))
        return MEMORY_INVARIANT;
    if (text_is(word, "dereferenceable"))
        return MEMORY_DEREFERENCEABLE;
    bool is_ordered = text_is(word, "volatile") || text_is(word, "monotonic") ||
                      text_is(word, "acquire") || text_is(word, "release") ||
                      text_is(word, "acq_rel") || text_is(word, "seq_cst");
    return is_ordered ? MEMORY_ORDERED : 0;
}

/* Passes up to the next `mark` and it, or to the end. */
static const char *past(char mark, const char *at, const char *end)
{
    const char *found = memchr(at, mark, (size_t)(end - at));
    return found ? found + 1 : end;
}

/* pointer = "%" WORD | "@" WORD | WORD | QUOTED */
static Text scan_pointer(Scanner *in, const char *end)
{
    const char *start = in->at;
    in->at += *start == '%' || *start == '@';
    scan_run(in, CHARS_OF_WORD);
    if (*in->at == '`' || *in->at == '"')
        in->at = past(*in->at, in->at + 1, end);
    return text_between(start, in->at);
}

/* memory-operand = "(" {FLAG} ("load" | "store") ... SIZE [("from" | "into" | "on") pointer] ...
 * ")" Returns its flags. The brackets and quotes of `text` are known to be balanced. */
static unsigned read_memory_operand(Text text, Text *pointer)
{
    unsigned flags = 0;
    const char *end = text_end(text);
    for (Scanner in = {.at = text.start + 1}; in.at < end && *in.at != ',';) {
        Text word = scan_run(&in, CHARS_OF_WORD);
        if (text_is(word, "from") || text_is(word, "into") || text_is(word, "on")) {
            in.at = skip_blanks(in.at);
            *pointer = scan_pointer(&in, end);
            return flags | (text_is(*pointer, "got") ? MEMORY_GOT : 0);
        }
        flags |= flag_named(word);
        if (*in.at == '(' || *in.at == '"')
            in.at = past(*in.at == '(' ? ')' : '"', in.at + 1, end);
        else
            in.at++;
    }
    return flags;
}

/* memory-operands = memory-operand {"," memory-operand} */
bool parse_memory_operands(Scanner *in, Annotations *annotations)
{
    const char *start = in->at;
    unsigned in_any = 0, in_all = PROMISES;
    Text operand;
    do {
        if (*in->at != '(')
            return scan_expected(in, "a memory operand in parentheses");
        if (!scan_balanced(in, ",{", &operand))
            return false;
        Text pointer = {0};
        unsigned flags = read_memory_operand(operand, &pointer);
        in_any |= flags;
        in_all &= flags;
        if (operand.start == start)
            annotations->pointer = pointer;
    } while (scan_comma(in));
    annotations->memory = text_between(start, text_end(operand));
    annotations->memory_flags = (uint8_t)(MEMORY_DESCRIBED | (in_any & MEMORY_ORDERED) | in_all);
    return true;
}
