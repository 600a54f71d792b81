/* Changes whole words, lines and functions, so that most inputs still parse and reach the passes.
 * libFuzzer's own changes to bytes seldom get past the parser. */
#include "generator/random.h"
#include "run.h"

#include <ctype.h>

typedef struct Mutation {
    Random random;
    Text text, donor; /* new lines and words come from the donor, which may be the text itself */
} Mutation;

/* `cut` lies in the text, and gives way to the two pieces. An edit with no `cut` is no edit. */
typedef struct Edit {
    Text cut, first, second;
} Edit;

/* Words that the seeds may lack. Each list is separated by bars. */
static const char values[] =
    "0|1|-1|2|3|4|5|6|7|8|15|16|24|31|32|33|63|64|255|65535|65536|-65536|16777215|2147483647|"
    "-2147483648|4294967295|4294967296|1065353216|1073741824|15360|16384|$exec|$exec_lo|$vcc|"
    "$vcc_lo|$vcc_hi|$m0|$scc|$src_scc|$src_vccz|$sgpr0|$vgpr0|$noreg|$sgpr_null|%stack.0|@g";
static const char flags[] = "undef |killed |dead |early-clobber |nofpexcept |nsz |disjoint ";
static const char subregisters[] = ".sub0|.sub1|.sub2|.sub0_sub1|.lo16|.hi16";
static const char classes[] =
    "vgpr_16|vgpr_32|vreg_1|vreg_64|vreg_64_align2|vreg_96|vreg_128|sreg_32|sreg_32_xm0_xexec|"
    "sreg_64|sreg_64_xexec|sgpr_128|agpr_32|areg_64|av_32|av_64|_";
static const char line_endings[] =
    ", implicit $vcc|, implicit $scc|, implicit %0|, implicit %x|, implicit %1(tied-def 0)|"
    ", implicit-def $vcc|, implicit-def $scc|, implicit-def $exec|, implicit-def $mode|"
    ", implicit-def $m0|, implicit-def %2| {|\n    }|\n    DBG_VALUE %1, $noreg|\n  bb.9:";
static const char gpus[] =
    "gfx600|gfx700|gfx803|gfx900|gfx908|gfx90a|gfx942|gfx1010|gfx1030|gfx1100|gfx1200";

/* ---- Choosing ---- */

enum { TRIES = 60 };

static Text one_of(Mutation *mutation, const char *list)
{
    Text rest = text_of(list), chosen = {0};
    for (unsigned seen = 1; rest.length; seen++) {
        Text item = text_split(&rest, '|');
        if (!random_below(&mutation->random, seen))
            chosen = item;
    }
    return chosen;
}

/* The stretch of `text` around a random byte that has none of the separators. */
static Text some_stretch(Mutation *mutation, Text text, const char *separators)
{
    const char *start = text.start + random_below(&mutation->random, text.length), *end = start;
    while (start > text.start && !strchr(separators, start[-1]))
        start--;
    while (end < text_end(text) && !strchr(separators, *end))
        end++;
    return text_between(start, end);
}

/* A line of a body, if one can be found. */
static Text some_line(Mutation *mutation, Text text)
{
    Text line = {0};
    for (unsigned i = 0; i < TRIES && !text_starts_with(line, TEXT("    ")); i++)
        line = some_stretch(mutation, text, "\n");
    return line;
}

static Text some_word(Mutation *mutation, Text text)
{
    return some_stretch(mutation, some_line(mutation, text), " ,:");
}

typedef enum WordKind { WORD_OTHER, WORD_BLOCK, WORD_PLACE, WORD_VALUE, WORD_OPCODE } WordKind;

static WordKind kind_of(Text word)
{
    if (text_starts_with(word, TEXT("%bb.")))
        return WORD_BLOCK;
    if (text_starts_with(word, TEXT("%subreg.")))
        return WORD_PLACE;
    if (word.length && strchr("%$-0123456789", *word.start))
        return WORD_VALUE;
    return word.length && isupper((unsigned char)*word.start) ? WORD_OPCODE : WORD_OTHER;
}

/* From the first `part` to the end; empty and at the end if there is none. */
static Text from(Text text, Text part)
{
    const char *found = memmem(text.start, text.length, part.start, part.length);
    return text_between(found ? found : text_end(text), text_end(text));
}

static Text start_of(Text text)
{
    return (Text){text.start, 0};
}

static Text end_of(Text text)
{
    return (Text){text_end(text), 0};
}

/* ---- Edits ---- */

/* Seeds have many functions, and a small input runs faster. */
static Edit erase_functions(Mutation *mutation)
{
    const char *end = text_end(mutation->text);
    Text one = from(text_between(some_line(mutation, mutation->text).start, end), TEXT("\n---"));
    Text first = from(mutation->text, TEXT("\n---"));
    return (Edit){.cut =
                      chance(&mutation->random, 50) ? one : text_between(first.start, one.start)};
}

static Edit change_gpu(Mutation *mutation)
{
    Text rest = from(mutation->text, TEXT("-mcpu="));
    Text line = text_split(&rest, '\n');
    return (Edit){text_split(&line, ' '), TEXT("-mcpu="), one_of(mutation, gpus)};
}

static Edit erase_line(Mutation *mutation)
{
    return (Edit){.cut = some_line(mutation, mutation->text)};
}

static Edit insert_line(Mutation *mutation)
{
    Text place = start_of(some_line(mutation, mutation->text));
    return (Edit){place, some_line(mutation, mutation->donor), TEXT("\n")};
}

static Edit move_line_up(Mutation *mutation)
{
    Text above = some_line(mutation, mutation->text), line = some_line(mutation, mutation->text);
    if (above.start >= line.start || text_end(line) == text_end(mutation->text))
        return (Edit){0};
    line.length++;
    return (Edit){text_between(above.start, text_end(line)), line,
                  text_between(above.start, line.start)};
}

/* The same results from another operation. */
static Edit replace_operation(Mutation *mutation)
{
    Text old = from(some_line(mutation, mutation->text), TEXT(" = "));
    return (Edit){.cut = old, .first = from(some_line(mutation, mutation->donor), TEXT(" = "))};
}

static Edit extend_line(Mutation *mutation)
{
    Text place = end_of(some_line(mutation, mutation->text));
    return (Edit){.cut = place, .first = one_of(mutation, line_endings)};
}

static Edit borrow_word(Mutation *mutation)
{
    Text old = some_word(mutation, mutation->text);
    for (unsigned i = 0; i < TRIES; i++) {
        Text word = some_word(mutation, mutation->donor);
        if (word.length && kind_of(word) == kind_of(old))
            return (Edit){.cut = old, .first = word};
    }
    return (Edit){0};
}

static Edit invent_word(Mutation *mutation)
{
    Text word = some_word(mutation, mutation->text);
    if (word.start > mutation->text.start && word.start[-1] == ':')
        return (Edit){.cut = word, .first = one_of(mutation, classes)};
    if (kind_of(word) != WORD_VALUE || chance(&mutation->random, 20))
        return (Edit){.cut = start_of(word), .first = one_of(mutation, flags)};
    if (*word.start == '%' && chance(&mutation->random, 25))
        return (Edit){.cut = end_of(word), .first = one_of(mutation, subregisters)};
    return (Edit){.cut = word, .first = one_of(mutation, values)};
}

/* Writes the changed text to `out`, which may be where the text is. Gives 0 if it has not. */
static size_t mutate(Mutation mutation, uint8_t *out, size_t capacity)
{
    static Edit (*const edits[])(Mutation *) = {
        erase_functions, change_gpu,  erase_line,  insert_line, move_line_up, replace_operation,
        extend_line,     borrow_word, borrow_word, borrow_word, invent_word,  invent_word};
    Edit edit = ONE_OF(&mutation.random, edits)(&mutation);
    if (!edit.cut.start)
        return 0;
    const Text pieces[] = {text_between(mutation.text.start, edit.cut.start), edit.first,
                           edit.second, text_between(text_end(edit.cut), text_end(mutation.text))};
    Arena arena = {0};
    Buffer joined = {.arena = &arena};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (pieces[i].length)
            buffer_add(&joined, pieces[i]);
    Text result = buffer_text(&joined);
    size_t size = result.length <= capacity ? result.length : 0;
    memcpy(out, result.start, size);
    arena_free(&arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Text text = {(const char *)data, size};
    Mutation mutation = {random_seeded(seed), text, text};
    if (chance(&mutation.random, 10))
        return LLVMFuzzerMutate(data, size, capacity);
    return mutate(mutation, data, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed)
{
    Text text = {(const char *)data, size}, donor = {(const char *)other, other_size};
    return mutate((Mutation){random_seeded(seed), text, donor}, out, capacity);
}
