/* MIR text to IR and back, one document at a time. */
#ifndef GCNOPT_MIR_MIR_H
#define GCNOPT_MIR_MIR_H

#include "ir/ir.h"

typedef struct MirOptions {
    const char *triple;    /* -mtriple, or NULL; it beats the module's */
    const char *cpu;       /* -mcpu, or NULL; a function's "target-cpu" beats it */
    const char *features;  /* -mattr, or NULL */
    unsigned llvm_version; /* -llvm-version, or 0 to tell it from the input */
    bool as_llc;           /* renumber and spell as llc 22 does */
    bool simplify;         /* -simplify-mir */
    bool terse; /* no blank lines, and under `registers:` only what the body cannot say */
} MirOptions;

/* Where the text comes from. `read` fills up to `size` bytes and returns how many: 0 at the end,
 * less than 0 on an error. */
typedef struct MirSource {
    ptrdiff_t (*read)(void *context, char *bytes, size_t size);
    void *context;
    Text *unread; /* of a source that is in memory, which can then be parsed where it lies */
    size_t slack; /* bytes that may be read beyond its end */
} MirSource;

/* Where the text goes. `write` returns false on an error. */
typedef struct MirSink {
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
} MirSink;

/* A source that takes its bytes out of `unread`, and a sink that adds to a buffer. */
MirSource mir_source_of_text(Text *unread);
MirSink mir_sink_into(Buffer *buffer);

/* All that is left to read. Its start is NULL after an error. */
Text mir_read_all(Arena *arena, MirSource source);

/* ---- Cutting the input into documents ---- */

typedef struct MirReader MirReader;

typedef enum DocumentKind { DOCUMENT_END, DOCUMENT_MODULE, DOCUMENT_FUNCTION } DocumentKind;

/* Its text, and any function parsed from it, last until the reader next reads into the same window.
 * The IR module may be larger than any function, so it comes in pieces, each a DOCUMENT_MODULE
 * whose text is ready to be written out. */
typedef struct Document {
    DocumentKind kind;
    Text text;
    uint32_t first_line;
    uint32_t namesake_line;      /* of an earlier function with the same name, or 0 */
    const struct Module *module; /* whole, and no longer changing */
} Document;

/* Memory that a reader reads into. Start one as (MirWindow){.arena = arena}. */
typedef struct MirWindow {
    Arena *arena;
    char *start;
    size_t size;
} MirWindow;

MirReader *mir_open(Arena *arena, MirSource source, const MirOptions *options,
                    Diagnostics *diagnostics);

/* Has it read into this window from now on, so that the documents in the last one stay whole. */
void mir_use_window(MirReader *reader, MirWindow *window);

/* DOCUMENT_END also follows an error that ends the reading, which has been diagnosed. */
Document mir_next_document(MirReader *reader);

/* After a function, the next if it has already been read; else DOCUMENT_END, which ends nothing. It
 * does not read, and diagnoses nothing. */
Document mir_next_in_window(MirReader *reader);

/* A copy of a function's document that lasts as long as the arena. */
Document mir_keep_document(Arena *arena, const Document *document);

/* ---- Parsing and printing ---- */

/* Threads may parse the documents of one reader at once, each with a codec of its own. */
typedef struct MirCodec MirCodec;

MirCodec *mir_new_codec(Arena *arena, const MirOptions *options);

/* NULL after diagnosing errors. Parsing a document again gives a second, equal function. */
Function *mir_parse_with(MirCodec *codec, const Document *document, Arena *arena,
                         Diagnostics *diagnostics);

/* The same, with the reader's own codec and diagnostics. */
Function *mir_parse_function(MirReader *reader, const Document *document, Arena *arena);

/* The function's name as the IR module escapes it, less any quotes. */
Text mir_name_in_module(const Function *function);

/* The opcode of this name, which is of a known family and not in the table. */
const Unmodelled *mir_unmodelled_named(const Function *function, Text name);

/* The name or number of the IR block that it came from; empty if it came from none. */
Text mir_ir_block_name(const Block *block);

/* Prints a whole document, a bufferful at a time. False if the sink failed. */
bool mir_print_function(const Function *function, MirSink sink);

/* One instruction or draft, or one operand, with the user's numbers and no newline. */
void mir_print_inst(Buffer *out, const Function *function, const Inst *inst);
void mir_print_operand(Buffer *out, Operand operand);

#endif
