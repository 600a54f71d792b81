/* As much YAML as MIR uses. A field's value is walked as a flat run of keys and scalars, whether it
 * is written in block or in flow style, and meanwhile cut into the pieces that are printed back. */
#ifndef GCNOPT_MIR_YAML_H
#define GCNOPT_MIR_YAML_H

#include "mir/parser.h"

/* A walk through the value of one top-level field. */
typedef struct Yaml {
    Parser *parser;
    unsigned indent, depth; /* of the line, and in brackets */
    unsigned items;         /* how many list items and flow maps have begun */
    Location opened;        /* the outermost bracket */
} Yaml;

/* Ends the frame's current piece at the start of `dropped`, which the gap stands in for. Returns
 * the piece; NULL in a field that is not kept. */
Piece *yaml_cut(Parser *parser, Text dropped, Gap gap);

/* From the start of a line, passes lines that are blank or comments. Returns where the next line's
 * indentation ends; NULL at the end of the document. */
const char *yaml_skip_empty_lines(Parser *parser);

bool yaml_skip_punctuation(Yaml *yaml);

/* Moves to the next key or scalar. False at the end of the field. */
static inline bool yaml_advance(Yaml *yaml)
{
    Scanner *in = &yaml->parser->in;
    scan_accept(in, ", ");
    return (*in->at >= 'a' && *in->at <= 'z') || yaml_skip_punctuation(yaml);
}

/* Reads a scalar, without its quotes. It is empty if a nested value or nothing comes next. */
bool yaml_scalar(Yaml *yaml, Text *scalar);

/* After yaml_advance, reads "key: scalar", "key:" or "scalar". What is absent is empty. */
bool yaml_entry(Yaml *yaml, Text *key, Text *scalar);

bool yaml_boolean(const Yaml *yaml, Text scalar, bool *value);

/* Greater for a key that is nested more deeply. */
static inline uint64_t yaml_level(const Yaml *yaml)
{
    return (uint64_t)yaml->depth << 32 | yaml->indent;
}

#endif
