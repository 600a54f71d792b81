/* From the names in the options to the GPU, passes and rules that they name. */
#include "api/session.h"

#include "mir/dialect.h"
#include "mir/triple.h"
#include "passes/passes.h"

bool complain_unknown(GcnOpt *opt, const char *what, Suggestion meant, const char *advice)
{
    if (meant.best.length)
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0},
                 "unknown %s '%.*s'; did you mean '%.*s'?", what, TEXT_ARGS(meant.typed),
                 TEXT_ARGS(meant.best));
    else
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0}, "unknown %s '%.*s'; %s", what,
                 TEXT_ARGS(meant.typed), advice);
    return false;
}

static void check_gpu(GcnOpt *opt, Text name)
{
    Target target;
    if (target_find(name, &target))
        return;
    Suggestion meant = {.typed = name};
    for (unsigned i = 0; target_name_at(i); i++)
        offer_name(&meant, target_name_at(i));
    complain_unknown(opt, "GPU", meant, "see -list-gpus");
}

/* Most of llc's features mean nothing here and are ignored. A slip in one that changes how the MIR
 * is read must not be. */
static void check_features(GcnOpt *opt, Text list)
{
    static const char *const names[] = {"wavefrontsize32", "wavefrontsize64", "real-true16"};
    while (list.length) {
        Text item = text_split(&list, ',');
        bool has_sign = text_starts_with(item, TEXT("+")) || text_starts_with(item, TEXT("-"));
        Suggestion meant = {.typed = text_between(item.start + has_sign, text_end(item))};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            suggestion_offer(&meant, text_of(names[i]));
        if (meant.best.length && !text_equal(meant.best, meant.typed))
            diagnose(&opt->complaints, SEVERITY_WARNING, (Location){0},
                     "ignoring the feature '%.*s'; did you mean '%.*s'?", TEXT_ARGS(meant.typed),
                     TEXT_ARGS(meant.best));
    }
}

static void check_triple(GcnOpt *opt, const char *triple)
{
    Text gpu = triple_gpu(&opt->arena, text_of(triple));
    if (!triple_is_amdgpu(text_of(triple)))
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0},
                 "'%s' is not an amdgcn triple, such as amdgcn-amd-amdhsa", triple);
    else if (gpu.length && !opt->options.mcpu)
        check_gpu(opt, gpu);
}

static void add_pass(GcnOpt *opt, Text name)
{
    const Pass *pass = pass_find(name);
    if (pass) {
        VECTOR_PUSH(&opt->arena, opt->pipeline, pass);
        return;
    }
    Suggestion meant = {.typed = name};
    offer_name(&meant, "none");
    for (const Pass *const *each = all_passes; *each; each++)
        offer_name(&meant, (*each)->name);
    complain_unknown(opt, "pass", meant, "see -list-passes");
}

static void find_pipeline(GcnOpt *opt, const char *list)
{
    if (!list) {
        const Pass *const *pass = opt->options.as_llc ? llc_pipeline : default_pipeline;
        for (; *pass; pass++)
            VECTOR_PUSH(&opt->arena, opt->pipeline, *pass);
        return;
    }
    Text rest = text_of(list);
    do {
        Text name = text_split(&rest, ',');
        if (!text_is(name, "none"))
            add_pass(opt, name);
    } while (rest.length);
}

typedef VECTOR(const Rule *) Rules;

static bool load_rule_files(GcnOpt *opt)
{
    opt->book.arena = &opt->arena;
    for (size_t i = 0; i < opt->options.rule_file_count; i++) {
        const GcnOptRuleFile *file = &opt->options.rule_files[i];
        Diagnostics diagnostics = {file->name ? file->name : "<rules>", opt->complaints.receive,
                                   opt->complaints.receiver};
        if (!book_load(&opt->book, (Text){file->text, file->length}, &diagnostics))
            opt->complaints.errors++;
    }
    return !opt->complaints.errors;
}

static void check_rules_will_run(GcnOpt *opt)
{
    bool is_idle = opt->book.loaded.count && opt->pipeline.count;
    for (uint32_t i = 0; i < opt->pipeline.count; i++)
        is_idle &= !opt->pipeline.items[i]->rule_files;
    if (is_idle)
        diagnose(&opt->complaints, SEVERITY_WARNING, (Location){0},
                 "rule files add to the pass 'combine', which is not among those to run");
}

static void offer_rule(GcnOpt *opt, Rules *rules, Suggestion *meant, const Rule *rule)
{
    if (text_is(meant->typed, rule->name))
        VECTOR_PUSH(&opt->arena, *rules, rule);
    offer_name(meant, rule->name);
}

/* Several passes may each have a rule of this name. */
static void add_rules(GcnOpt *opt, Rules *rules, Text name)
{
    Suggestion meant = {.typed = name};
    uint32_t before = rules->count;
    for (const Pass *const *pass = all_passes; *pass; pass++) {
        const Rule *rule;
        for (size_t i = 0; (rule = pass_rule_at(*pass, i)); i++)
            offer_rule(opt, rules, &meant, rule);
    }
    for (uint32_t i = 0; i < opt->book.loaded.count; i++)
        offer_rule(opt, rules, &meant, opt->book.loaded.items[i]);
    if (rules->count == before)
        complain_unknown(opt, "rule", meant, "see -list-rules");
}

/* The result ends in NULL, or is NULL if the list is. */
static const Rule *const *find_rules(GcnOpt *opt, const char *list)
{
    if (!list)
        return NULL;
    Rules rules = {0};
    for (Text rest = text_of(list); rest.length;)
        add_rules(opt, &rules, text_split(&rest, ','));
    VECTOR_PUSH(&opt->arena, rules, NULL);
    return rules.items;
}

bool options_resolve(GcnOpt *opt)
{
    const GcnOptOptions *options = &opt->options;
    if (options->mcpu)
        check_gpu(opt, text_of(options->mcpu));
    if (options->mattr)
        check_features(opt, text_of(options->mattr));
    if (options->mtriple)
        check_triple(opt, options->mtriple);
    if (options->llvm_version && options->llvm_version < OLDEST_LLVM)
        diagnose(&opt->complaints, SEVERITY_ERROR, (Location){0},
                 "LLVM %u is too old; the oldest is %d", options->llvm_version, OLDEST_LLVM);
    find_pipeline(opt, options->passes);
    if (!load_rule_files(opt))
        return false;
    check_rules_will_run(opt);
    opt->disabled = find_rules(opt, options->disable_rules);
    opt->explained = find_rules(opt, options->explain_rules);
    return !opt->complaints.errors;
}
