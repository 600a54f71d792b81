/* The fields round a body. A few are read, `registers:` is rebuilt, and the rest pass through. */
#include "mir/yaml.h"

/* ---- References to registers and blocks ---- */

static void note_reference(Parser *parser, Text scalar, Reg *hinted)
{
    Reference reference = {trimmed(scalar.start, text_end(scalar)), parser->in.line, hinted,
                           parser->syntax->frame.count};
    if (hinted || yaml_cut(parser, scalar, GAP_REFERENCE))
        VECTOR_PUSH(parser->arena, parser->references, reference);
}

/* llc reads a virtual register in a field only by its number. */
static bool is_reference(Text scalar)
{
    return text_starts_with(scalar, TEXT("%bb.")) ||
           (scalar.length > 1 && scalar.start[0] == '%' && is_digit(scalar.start[1]));
}

static void resolve_references(Parser *parser)
{
    Scanner resume = parser->in;
    for (uint32_t i = 0; i < parser->references.count; i++) {
        Reference reference = parser->references.items[i];
        parser->in.at = reference.text.start;
        parser->in.line = reference.line;
        Operand operand;
        if (!parse_operand(parser, &operand))
            continue;
        if (trimmed(reference.text.start, parser->in.at).length != reference.text.length)
            scan_error(&parser->in, reference.text.start,
                       "expected a register or a block, and no more");
        else if (!reference.hinted)
            parser->syntax->frame.items[reference.piece].reference = operand;
        else if (!is_register(operand))
            scan_error(&parser->in, reference.text.start, "expected a register");
        else if (reference.is_anti_hint)
            VECTOR_PUSH(parser->arena, parser->syntax->anti_hints,
                        ((AntiHint){reference.hinted, operand.reg}));
        else
            ir_set_hint(parser->function, reference.hinted, operand);
    }
    parser->references.count = 0;
    parser->in = resume;
}

/* ---- registers: ---- */

/* The keys of an entry may come in any order, so it takes effect only when it is whole. */
typedef struct RegisterEntry {
    Location location;
    Reg *reg;
    Text class, hint;
    uint32_t class_line, hint_line;
    bool is_wwm;
} RegisterEntry;

static void declare_register(Parser *parser, const RegisterEntry *entry)
{
    Scanner *in = &parser->in;
    uint32_t line = in->line;
    in->line = entry->location.line;
    if (!entry->reg || !entry->class.length) {
        scan_error(in, entry->location.at, "a register needs an id and a class");
    } else if (entry->reg->class) {
        scan_error(in, entry->location.at, "%%%u is already listed", entry->reg->number);
    } else {
        in->line = entry->class_line;
        declare_class(parser, entry->reg, entry->class);
        in->line = entry->hint_line;
        if (entry->hint.length && (*entry->hint.start != '%' || is_reference(entry->hint)))
            note_reference(parser, entry->hint, entry->reg);
        if (entry->is_wwm)
            VECTOR_PUSH(parser->arena, parser->syntax->wwm_regs, entry->reg);
    }
    in->line = line;
}

static bool parse_register_class(Yaml *yaml, RegisterEntry *entry)
{
    Scanner *in = &yaml->parser->in;
    entry->class_line = in->line;
    if (!yaml_scalar(yaml, &entry->class))
        return false;
    scan_accept(in, ", preferred-register: '', flags: [  ]"); /* a fifth of what llc writes */
    return true;
}

static bool parse_register_id(Yaml *yaml, RegisterEntry *entry)
{
    Scanner *in = &yaml->parser->in;
    in->at = skip_blanks(in->at + (*in->at == ' '));
    if (!is_digit(*in->at))
        return scan_expected(in, "a register number");
    return parse_virtual_register(yaml->parser, &entry->reg);
}

static Suggestion suggest_key(Text key, const char *const *known, size_t count)
{
    Suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, text_of(known[i]));
    return suggestion;
}

SELDOM static bool report_unknown_key(const Parser *parser, Text key, const char *const *known,
                                      size_t count)
{
    Suggestion suggestion = suggest_key(key, known, count);
    return scan_unknown_word(&parser->in, "key", &suggestion);
}

/* register-key = "id:" NUMBER | "class:" CLASS | "preferred-register:" REGISTER
 *              | "flags:" | "WWM_REG" | "anti-hints:" | REGISTER */
static bool parse_register_key(Yaml *yaml, RegisterEntry *entry)
{
    static const char *const keys[] = {"id", "class", "preferred-register", "flags"};
    Parser *parser = yaml->parser;
    if (scan_accept(&parser->in, "id:"))
        return parse_register_id(yaml, entry);
    if (scan_accept(&parser->in, "class:"))
        return parse_register_class(yaml, entry);
    if (scan_accept(&parser->in, "preferred-register:")) {
        entry->hint_line = parser->in.line;
        return yaml_scalar(yaml, &entry->hint);
    }
    if (scan_accept(&parser->in, "flags:") || scan_accept(&parser->in, "anti-hints:"))
        return true;
    Text key, flag;
    if (!yaml_entry(yaml, &key, &flag))
        return false;
    if (!key.length && entry->reg && is_reference(flag)) {
        note_reference(parser, flag, entry->reg);
        VECTOR_LAST(parser->references).is_anti_hint = true;
        return true;
    }
    if (!text_is(flag, "WWM_REG") || key.length)
        return report_unknown_key(parser, key.length ? key : flag, keys, COUNT_OF(keys));
    entry->is_wwm = true;
    return true;
}

/* registers = {"-" {register-key}} */
HOT_PATH static bool parse_registers(Yaml *yaml)
{
    Parser *parser = yaml->parser;
    for (bool more = yaml_advance(yaml); more;) {
        RegisterEntry entry = {.location = scan_location(&parser->in)};
        unsigned item = yaml->items;
        do {
            if (!parse_register_key(yaml, &entry))
                return false;
            more = yaml_advance(yaml);
        } while (more && yaml->items == item);
        declare_register(parser, &entry);
    }
    return true;
}

/* ---- machineFunctionInfo: ---- */

static bool read_mode_key(const Yaml *yaml, Text key, Text value)
{
    static const char *const keys[] = {"ieee",
                                       "dx10-clamp",
                                       "fp32-input-denormals",
                                       "fp32-output-denormals",
                                       "fp64-fp16-input-denormals",
                                       "fp64-fp16-output-denormals"};
    FpMode *mode = &yaml->parser->function->mode;
    bool *settings[] = {&mode->ieee,
                        &mode->dx10_clamp,
                        &mode->f32_input_denormals,
                        &mode->f32_output_denormals,
                        &mode->f64_f16_input_denormals,
                        &mode->f64_f16_output_denormals};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_is(key, keys[i]))
            return yaml_boolean(yaml, value, settings[i]);
    /* A setting of a newer LLVM, unless it looks like a slip. */
    Suggestion slip = suggest_key(key, keys, COUNT_OF(keys));
    yaml->parser->function->dynamic_mode = true;
    return (key.length && !slip.best.length) ||
           report_unknown_key(yaml->parser, key.length ? key : value, keys, COUNT_OF(keys));
}

static bool read_info_key(const Yaml *yaml, Text key, Text value)
{
    Parser *parser = yaml->parser;
    if (text_is(key, "noSignedZerosFPMath"))
        return yaml_boolean(yaml, value, &parser->function->no_signed_zeros);
    if (text_is(key, "isEntryFunction"))
        parser->function->is_entry = text_is(value, "true");
    uint64_t waves;
    if (text_is(key, "occupancy") && text_to_unsigned(value, &waves) && waves <= UINT8_MAX)
        parser->function->max_occupancy = (uint32_t)waves;
    if (!text_is(key, "scratchRSrcReg"))
        return true;
    Scanner resume = parser->in;
    parser->in.at = value.start;
    bool ok = scan_accept(&parser->in, "$")
                  ? parse_physical_register(parser, &parser->function->scratch_descriptor)
                  : scan_expected(&parser->in, "a physical register");
    parser->in = resume;
    return ok;
}

/* The one that this key of argumentInfo is about, or NULL. */
static PreloadedValue *preloaded_value_named(Function *function, Text key)
{
    PreloadedValue *value = text_is(key, "kernargSegmentPtr") ? &function->argument_pointer : NULL;
    if (text_strip_prefix(&key, TEXT("workItemID")) && key.length == 1 && *key.start >= 'X' &&
        *key.start <= 'Z')
        value = &function->work_item_ids[*key.start - 'X'];
    if (value)
        *value = (PreloadedValue){.mask = UINT32_MAX};
    return value;
}

/* What cannot be read only leaves the value unknown. */
static void read_preloaded_key(PreloadedValue *id, Text key, Text value)
{
    uint64_t mask;
    if (text_is(key, "mask"))
        id->mask = text_to_unsigned(value, &mask) && mask <= UINT32_MAX ? (uint32_t)mask : 0;
    else if (!text_is(key, "reg") || !text_strip_prefix(&value, TEXT("$")) ||
             !phys_parse(value, &id->reg))
        id->reg = (PhysReg){0};
}

HOT_PATH static bool parse_function_info(Yaml *yaml)
{
    uint64_t mode_level = UINT64_MAX, id_level = UINT64_MAX;
    PreloadedValue *id = NULL;
    while (yaml_advance(yaml)) {
        Text key, value;
        if (!yaml_entry(yaml, &key, &value))
            return false;
        if (yaml_level(yaml) > mode_level) {
            read_mode_key(yaml, key, value);
            continue;
        }
        if (id && yaml_level(yaml) > id_level) {
            read_preloaded_key(id, key, value);
        } else {
            id = preloaded_value_named(yaml->parser->function, key);
            id_level = yaml_level(yaml);
        }
        mode_level = text_is(key, "mode") ? yaml_level(yaml) : UINT64_MAX;
        read_info_key(yaml, key, value);
        if (is_reference(value))
            note_reference(yaml->parser, value, NULL);
    }
    return true;
}

/* ---- The top level ---- */

/* A field that only passes through. */
HOT_PATH static bool parse_other(Yaml *yaml)
{
    while (yaml_advance(yaml)) {
        Text key, value;
        if (!yaml_entry(yaml, &key, &value))
            return false;
        if (is_reference(value))
            note_reference(yaml->parser, value, NULL);
    }
    return true;
}

static bool parse_stack(Yaml *yaml)
{
    Parser *parser = yaml->parser;
    Text id = {0}, key, value;
    while (yaml_advance(yaml)) {
        if (!yaml_entry(yaml, &key, &value))
            return false;
        if (text_is(key, "id"))
            id = value;
        else if (text_is(key, "name") && value.length && id.length)
            table_put(parser->arena, &parser->syntax->stack_names, id,
                      (void *)keep_text(parser, value));
    }
    return true;
}

static bool expect_end_of_field(Yaml *yaml)
{
    return !yaml_advance(yaml) || scan_expected(&yaml->parser->in, "the next field");
}

/* find_name has already read it. */
static bool skip_name(Yaml *yaml)
{
    Scanner *in = &yaml->parser->in;
    Text written = yaml->parser->syntax->name;
    if (text_is(written, "''") || text_is(written, "\"\""))
        return scan_error(in, written.start,
                          "this function is unnamed in the IR, and llc cannot read such MIR back; "
                          "name it first, as opt -passes=name-anon-globals does");
    if (!yaml->parser->function->name.length)
        return scan_expected(in, "a name");
    Text name = yaml->parser->syntax->name;
    for (in->at = name.start; in->at != text_end(name); in->at++)
        if (!*in->at || *in->at == '\r')
            return scan_expected(in, "a name");
    return expect_end_of_field(yaml);
}

static bool parse_liveness(Yaml *yaml)
{
    Text value;
    return yaml_scalar(yaml, &value) &&
           yaml_boolean(yaml, value, &yaml->parser->function->tracks_liveness) &&
           expect_end_of_field(yaml);
}

static bool parse_claim(Yaml *yaml, Property property)
{
    Parser *parser = yaml->parser;
    Text value;
    bool holds = false;
    if (!yaml_scalar(yaml, &value) || !yaml_boolean(yaml, value, &holds))
        return false;
    parser->claims[property] = holds ? CLAIM_TRUE : CLAIM_FALSE;
    parser->claim_locations[property] = (Location){value.start, parser->in.line};
    if (holds)
        yaml_cut(parser, value, GAP_PROPERTY)->property = property;
    return expect_end_of_field(yaml);
}

static bool parse_no_phis(Yaml *yaml)
{
    return parse_claim(yaml, PROPERTY_NO_PHIS);
}

static bool parse_is_ssa(Yaml *yaml)
{
    return parse_claim(yaml, PROPERTY_SSA);
}

static bool parse_no_vregs(Yaml *yaml)
{
    return parse_claim(yaml, PROPERTY_NO_VREGS);
}

/* "body:" "|" NEWLINE body */
static bool parse_body_field(Yaml *yaml)
{
    Parser *parser = yaml->parser;
    Scanner *in = &parser->in;
    in->at = skip_blanks(in->at);
    if (!scan_accept(in, "|") && (*in->at == '\n' || scan_accept(in, "''")))
        return expect_end_of_field(yaml);
    if (in->at[-1] != '|')
        return scan_expected(in, "'|'");
    scan_run(in, CHARS_OF_WORD); /* YAML's hints on indentation and final newlines */
    in->at = skip_blanks(in->at + (*in->at == '+'));
    if (*in->at != '\n' && *in->at != '#')
        return scan_expected(in, "the end of the line");
    parser->syntax->has_body = true;
    resolve_references(parser);
    parse_body(parser);
    return true;
}

/* What the printer does with a field's text. */
typedef enum Keeping {
    KEPT_UNLESS_DEFAULT, /* -simplify-mir leaves out "false" and "[]" */
    KEPT,
    REBUILT,
} Keeping;

typedef struct FrameField {
    Text key;
    bool (*parse)(Yaml *yaml);
    Keeping keeping;
} FrameField;

/* In the order that llc writes them. */
static const FrameField fields[] = {
    {STATIC_TEXT("name"), skip_name, REBUILT},
    {STATIC_TEXT("alignment"), parse_other},
    {STATIC_TEXT("exposesReturnsTwice"), parse_other},
    {STATIC_TEXT("legalized"), parse_other},
    {STATIC_TEXT("regBankSelected"), parse_other},
    {STATIC_TEXT("selected"), parse_other},
    {STATIC_TEXT("failedISel"), parse_other},
    {STATIC_TEXT("tracksRegLiveness"), parse_liveness},
    {STATIC_TEXT("hasWinCFI"), parse_other},
    {STATIC_TEXT("noPhis"), parse_no_phis, KEPT},
    {STATIC_TEXT("isSSA"), parse_is_ssa, KEPT},
    {STATIC_TEXT("noVRegs"), parse_no_vregs, KEPT},
    {STATIC_TEXT("hasFakeUses"), parse_other},
    {STATIC_TEXT("callsEHReturn"), parse_other},
    {STATIC_TEXT("callsUnwindInit"), parse_other},
    {STATIC_TEXT("hasEHContTarget"), parse_other},
    {STATIC_TEXT("hasEHCatchret"), parse_other},
    {STATIC_TEXT("hasEHScopes"), parse_other},
    {STATIC_TEXT("hasEHFunclets"), parse_other},
    {STATIC_TEXT("isOutlined"), parse_other},
    {STATIC_TEXT("debugInstrRef"), parse_other},
    {STATIC_TEXT("failsVerification"), parse_other},
    {STATIC_TEXT("tracksDebugUserValues"), parse_other},
    {STATIC_TEXT("registers"), parse_registers, REBUILT},
    {STATIC_TEXT("liveins"), parse_other},
    {STATIC_TEXT("calleeSavedRegisters"), parse_other, KEPT},
    {STATIC_TEXT("frameInfo"), parse_other},
    {STATIC_TEXT("fixedStack"), parse_other},
    {STATIC_TEXT("stack"), parse_stack},
    {STATIC_TEXT("entry_values"), parse_other},
    {STATIC_TEXT("callSites"), parse_other},
    {STATIC_TEXT("debugValueSubstitutions"), parse_other},
    {STATIC_TEXT("constants"), parse_other},
    {STATIC_TEXT("machineFunctionInfo"), parse_function_info},
    {STATIC_TEXT("jumpTable"), parse_other},
    {STATIC_TEXT("machineMetadataNodes"), parse_other},
    {STATIC_TEXT("calledGlobals"), parse_other},
    {STATIC_TEXT("prefetch-targets"), parse_other},
    {STATIC_TEXT("body"), parse_body_field, REBUILT},
};

/* `seen` has a bit for each field so far. The search starts after the last of those. */
static const FrameField *find_field(const Parser *parser, Text key, uint64_t seen)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const FrameField *field = &fields[(bit_length(seen) + i) % COUNT_OF(fields)];
        if (text_equal(key, field->key))
            return field;
    }
    Suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        suggestion_offer(&suggestion, fields[i].key);
    scan_unknown_word(&parser->in, "key", &suggestion);
    return NULL;
}

/* Whether the text of the field, whose value comes next, is left out of the output. */
static bool is_dropped(const Parser *parser, const FrameField *field)
{
    if (field->keeping != KEPT_UNLESS_DEFAULT || !parser->codec->options.simplify)
        return field->keeping == REBUILT;
    Scanner value = {.at = skip_blanks(parser->in.at)};
    return scan_accept_word(&value, "false") || scan_accept(&value, "[]");
}

/* field = KEY ":" value */
static bool parse_field(Parser *parser, uint64_t *seen)
{
    Scanner *in = &parser->in;
    Text key = scan_run(in, CHARS_OF_WORD);
    if (!key.length)
        return scan_expected(in, "a key such as 'name:' at the start of the line");
    const FrameField *field = find_field(parser, key, *seen);
    if (!field)
        return false;
    uint64_t bit = UINT64_C(1) << (field - fields);
    if (*seen & bit)
        return scan_error(in, key.start, "this function already has a '%s'", field->key.start);
    *seen |= bit;
    in->at = skip_blanks(in->at);
    if (!scan_accept(in, ":"))
        return scan_expected(in, "':'");
    if (!is_blank(*in->at) && *in->at != '\n')
        return scan_expected(in, "a space after ':'");

    Yaml yaml = {.parser = parser};
    if (!is_dropped(parser, field))
        return field->parse(&yaml);
    bool lists_registers = field->parse == parse_registers;
    yaml_cut(parser, key, lists_registers ? GAP_REGISTERS : GAP_NONE);
    parser->syntax->lists_registers |= lists_registers;
    parser->kept_from = NULL;
    bool ok = field->parse(&yaml);
    parser->kept_from = in->at;
    return ok;
}

/* After an error, goes on to the next line that could start a field. */
static void skip_field(Parser *parser)
{
    Scanner *in = &parser->in;
    do
        scan_next_line(in);
    while (in->at != text_end(parser->document) && (*in->at < 'a' || *in->at > 'z'));
}

/* frame = {field} */
void parse_fields(Parser *parser)
{
    uint64_t seen = 0;
    parser->kept_from = parser->in.at;
    while (parser->in.diagnostics->errors < MOST_ERRORS && yaml_skip_empty_lines(parser))
        if (!parse_field(parser, &seen))
            skip_field(parser);
    yaml_cut(parser, (Text){parser->in.at, 0}, GAP_NONE);
    resolve_references(parser);
}

/* "name:" SCALAR */
FunctionName find_name(const Document *document, Diagnostics *diagnostics)
{
    Parser parser = {.in = {document->text.start, document->first_line, diagnostics}};
    Scanner *in = &parser.in;
    while (in->at != text_end(document->text) && !scan_accept_word(in, "name"))
        scan_next_line(in);
    if (in->at == text_end(document->text))
        return (FunctionName){0};
    in->at = skip_blanks(in->at);
    const char *value = in->at = skip_blanks(in->at + (*in->at == ':'));
    FunctionName name = {.line = in->line};
    name.is_valid = yaml_scalar(&(Yaml){.parser = &parser}, &name.text) && name.text.length;
    name.written = trimmed(value, in->at);
    return name;
}
