#include "mir/module.h"

#include "isa/families.h"
#include "mir/syntax.h"
#include "mir/triple.h"

typedef struct Attributes {
    Target target; /* unnamed if there is no "target-cpu" */
    Text features;
    bool optnone, dynamic_mode, has_wqm_outputs;
    uint32_t max_work_group_size; /* or 0 */
} Attributes;

struct IrFunction {
    VECTOR(Attributes *) attributes;
};

Module module_start(Arena *arena, const MirOptions *options, Diagnostics *diagnostics)
{
    Module module = {.arena = arena, .options = options, .diagnostics = diagnostics};
    Text gpu = options->cpu      ? text_of(options->cpu)
               : options->triple ? triple_gpu(arena, text_of(options->triple))
                                 : TEXT("");
    if (!target_find(gpu, &module.default_target))
        module.default_target = target_generic();
    return module;
}

/* ---- Attributes ---- */

static void read_cpu(Module *module, const Scanner *in, Text name, Target *target)
{
    if (!target_find(name, target)) {
        Suggestion suggestion = {.typed = name};
        for (unsigned i = 0; target_name_at(i); i++)
            suggestion_offer(&suggestion, text_of(target_name_at(i)));
        scan_unknown_word(in, "GPU", &suggestion);
        return;
    }
    const Target *given = &module->default_target;
    bool differs = given->generation != target->generation || given->features != target->features;
    if (module->options->cpu && differs && !module->warned_of_cpu) {
        module->warned_of_cpu = true;
        diagnose(module->diagnostics, SEVERITY_WARNING, (Location){name.start, in->line},
                 "\"target-cpu\" is %.*s, which overrides -mcpu=%s", TEXT_ARGS(name),
                 module->options->cpu);
    }
}

/* The second of two sizes, "1,256". llc ignores a pair that is out of order. */
static uint32_t greater_size(Text sizes)
{
    uint64_t least, most;
    bool is_pair =
        text_to_unsigned(text_split(&sizes, ','), &least) && text_to_unsigned(sizes, &most);
    return is_pair && least && least <= most && most <= UINT32_MAX ? (uint32_t)most : 0;
}

/* Whether an attribute of this name may be about the floating-point mode. */
static bool speaks_of_mode(Text name)
{
    static const char *const parts[] = {"denorm", "round", "fpenv", "fp-env", "fp-mode", "fpmode"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_contains(name, text_of(parts[i])))
            return true;
    return false;
}

/* Whether "ieee,preserve-sign" or "ieee|ieee, float: preservesign" names only modes that
 * machineFunctionInfo records. "dynamic" is not one, nor is a word that is yet to be invented. */
static bool is_fixed_denormal_mode(Text modes)
{
    for (Scanner in = {.at = modes.start}; in.at < text_end(modes);) {
        Text word = scan_run(&in, CHARS_OF_WORD);
        in.at += !word.length;
        if (word.length && !name_matches(word, "float ieee preserve-sign preservesign "
                                               "positive-zero positivezero"))
            return false;
    }
    return true;
}

static bool leaves_mode_unknown(Text name, Text value)
{
    if (name_matches(name, "denormal-fp-math denormal-fp-math-f32 denormal_fpenv"))
        return !is_fixed_denormal_mode(value);
    return speaks_of_mode(name);
}

/* string-attribute = STRING ["=" STRING] */
static bool read_string_attribute(Module *module, Scanner *in, Attributes *attributes)
{
    Text key, value = {0};
    if (!scan_quoted(in, &key))
        return false;
    if (scan_accept(in, "=") && *in->at == '"' && !scan_quoted(in, &value))
        return false;
    if (text_is(key, "target-cpu") && value.length)
        read_cpu(module, in, value, &attributes->target);
    else if (text_is(key, "target-features"))
        attributes->features = text_copy(module->arena, value);
    else if (text_is(key, "amdgpu-ps-wqm-outputs"))
        attributes->has_wqm_outputs = true;
    else if (text_is(key, "amdgpu-flat-work-group-size"))
        attributes->max_work_group_size = greater_size(value);
    else
        attributes->dynamic_mode |= leaves_mode_unknown(key, value);
    return true;
}

/* Reads an attribute, or passes a word or a mark. False at the end of the line. */
static bool read_attribute(Module *module, Scanner *in, Attributes *attributes)
{
    if (*in->at == '"')
        return read_string_attribute(module, in, attributes);
    if (*in->at == '\n' || *in->at == ';')
        return false;
    Text word = scan_run(in, CHARS_OF_WORD);
    attributes->optnone |= text_is(word, "optnone");
    Text arguments = {in->at, *in->at == '(' ? strcspn(in->at, ")\n") : 0};
    attributes->dynamic_mode |= text_is(word, "strictfp") || leaves_mode_unknown(word, arguments);
    in->at += !word.length;
    return true;
}

/* group = "#" NUMBER */
static Attributes *read_group(Module *module, Scanner *in)
{
    in->at++;
    Text number = scan_run(in, CHARS_OF_WORD);
    Attributes *group = table_get(&module->groups, number);
    if (!group) {
        group = ARENA_NEW(module->arena, Attributes);
        table_put(module->arena, &module->groups, text_copy(module->arena, number), group);
    }
    return group;
}

/* "attributes" group "=" "{" {attribute} "}" */
static void read_group_definition(Module *module, Scanner *in)
{
    in->at = skip_blanks(in->at);
    if (*in->at != '#')
        return;
    Attributes *group = read_group(module, in);
    while (read_attribute(module, in, group)) {
    }
}

/* ---- Functions ---- */

static IrFunction *add_function(Module *module, Text name)
{
    IrFunction *function = ARENA_NEW(module->arena, IrFunction);
    table_put(module->arena, &module->functions, text_copy(module->arena, name), function);
    return function;
}

/* Passes parameters, and the arguments of an attribute, as far as the end of the line. */
static void skip_parentheses(Module *module, Scanner *in)
{
    do {
        in->at += strcspn(in->at, "()\";\n");
        Text quoted;
        if (*in->at == '"' && scan_quoted(in, &quoted))
            continue;
        if (*in->at != '(' && *in->at != ')')
            return;
        module->open_parentheses += *in->at++ == '(' ? 1 : -1;
    } while (module->open_parentheses);
}

/* header = "(" parameters ")" {attribute | group} "{", on any number of lines */
static void read_header(Module *module, Scanner *in)
{
    IrFunction *function = module->open_header;
    Attributes own = {0};
    for (bool more = true; more && module->open_header;) {
        if (*in->at == '(' || module->open_parentheses) {
            skip_parentheses(module, in);
            more = !module->open_parentheses;
        } else if (*in->at == '#') {
            VECTOR_PUSH(module->arena, function->attributes, read_group(module, in));
        } else if (*in->at == '{') {
            module->open_header = NULL;
        } else {
            more = read_attribute(module, in, &own);
        }
    }
    if (own.target.name || own.max_work_group_size || own.features.length || own.optnone ||
        own.dynamic_mode || own.has_wqm_outputs) {
        VECTOR_PUSH(module->arena, function->attributes, ARENA_NEW(module->arena, Attributes));
        *VECTOR_LAST(function->attributes) = own;
    }
}

/* Passes a function's linkage, result and name. NULL if the line has no name. */
static IrFunction *read_function_name(Module *module, Scanner *in)
{
    for (; !scan_accept(in, "@"); in->at++)
        if (*in->at == '\n')
            return NULL;
    Text name = scan_run(in, CHARS_OF_WORD);
    return name.length || (*in->at == '"' && scan_quoted(in, &name)) ? add_function(module, name)
                                                                     : NULL;
}

/* "target" "triple" "=" STRING */
static void read_triple(Module *module, Scanner *in)
{
    scan_spaces(in);
    Text triple;
    if (!scan_mark(in, '=') || *in->at != '"' || !scan_quoted(in, &triple))
        return;
    if (module->options->triple || !triple.length)
        return;
    Text gpu = triple_gpu(module->arena, triple);
    if (!triple_is_amdgpu(triple))
        scan_error(in, triple.start, "the module is for '%.*s', not for amdgcn", TEXT_ARGS(triple));
    else if (!module->options->cpu && gpu.length && !target_find(gpu, &module->default_target))
        scan_error(in, triple.start, "unknown GPU '%.*s'; " MAY_BE_NEWER, TEXT_ARGS(gpu));
}

void module_read_line(Module *module, Location line)
{
    Scanner in = {skip_blanks(line.at), line.line, module->diagnostics};
    module->is_present = true;
    if (*line.at == '#')
        return;
    if (*in.at == '%' || *in.at == '\n') {
        if (!module->open_header)
            return;
    } else if (*line.at != ' ') {
        scan_error(&in, line.at, "a line of the IR module must be indented with spaces");
        return;
    }
    if (scan_accept_word(&in, "define")) {
        module->open_header = read_function_name(module, &in);
        module->open_parentheses = 0;
    } else if (scan_accept_word(&in, "declare")) {
        read_function_name(module, &in);
    } else if (scan_accept_word(&in, "attributes")) {
        read_group_definition(module, &in);
    } else if (scan_accept_word(&in, "target triple")) {
        read_triple(module, &in);
    } else if (scan_accept_word(&in, "target datalayout")) {
        module->dialects = dialects_of_data_layout(location_line(line));
    }
    if (module->open_header)
        read_header(module, &in);
}

/* ---- What a MIR function inherits ---- */

static void report_missing(const Module *module, const Scanner *in, Text name)
{
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < module->functions.capacity; i++) {
        const TableEntry *entry = &module->functions.entries[i];
        if (entry->key)
            suggestion_offer(&suggestion, (Text){entry->key, entry->length});
    }
    scan_unknown(in, "IR function", &suggestion);
}

/* NULL if there is none. */
static const IrFunction *find_function(const Module *module, const Function *function,
                                       Diagnostics *diagnostics)
{
    Scanner in = {function->location.at, function->location.line, diagnostics};
    const IrFunction *found = table_get(&module->functions, function->name);
    if (!found)
        found = table_get(&module->functions, mir_name_in_module(function));
    /* A person may escape a name otherwise than llc, so such a name proves nothing by its absence.
     */
    if (!found && module->is_present && !memchr(function->name.start, '\\', function->name.length))
        report_missing(module, &in, function->name);
    return found;
}

static void apply_features(Function *function, Text features)
{
    target_apply_features(&function->target, features);
    function->syntax->chooses_true16 |= text_contains(features, TEXT("real-true16"));
}

void module_describe_function(const Module *module, Function *function, Diagnostics *diagnostics)
{
    const IrFunction *found = find_function(module, function, diagnostics);
    Text features = TEXT("");
    function->target = module->default_target;
    for (uint32_t i = 0; found && i < found->attributes.count; i++) {
        const Attributes *attributes = found->attributes.items[i];
        if (attributes->target.name)
            function->target = attributes->target;
        if (attributes->features.length)
            features = attributes->features;
        if (attributes->max_work_group_size)
            function->max_work_group_size = attributes->max_work_group_size;
        function->optnone |= attributes->optnone;
        function->dynamic_mode |= attributes->dynamic_mode;
        function->has_wqm_outputs |= attributes->has_wqm_outputs;
    }
    apply_features(function, features);
    if (module->options->features)
        apply_features(function, text_of(module->options->features));
}
