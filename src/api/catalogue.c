/* What this build knows: its passes, rules, GPUs and version. */
#include "api/session.h"

#include "passes/passes.h"

/* NULL from the end of the list on. */
static const Pass *pass_at(const Pass *const *list, unsigned index)
{
    for (; *list && index; index--)
        list++;
    return *list;
}

GcnOptEntry gcnopt_pass_at(unsigned index)
{
    const Pass *pass = pass_at(all_passes, index);
    return pass ? (GcnOptEntry){pass->name, pass->summary, NULL} : (GcnOptEntry){0};
}

GcnOptEntry gcnopt_rule_at(unsigned pass_index, unsigned index)
{
    static const char *const restrictions[] = {
        [RULE_NOT_IN_LLC] = "not under -as-llc",
        [RULE_LLC_HABIT] = "only under -as-llc",
    };
    const Pass *pass = pass_at(all_passes, pass_index);
    const Rule *rule = pass ? pass_rule_at(pass, index) : NULL;
    return rule ? (GcnOptEntry){rule->name, rule->summary, restrictions[rule->scope]}
                : (GcnOptEntry){0};
}

GcnOptEntry gcnopt_loaded_rule_at(const GcnOpt *opt, unsigned index)
{
    const Rule *rule = opt && index < opt->book.loaded.count ? opt->book.loaded.items[index] : NULL;
    return rule ? (GcnOptEntry){rule->name, rule->summary, rule->is_query ? "a query" : NULL}
                : (GcnOptEntry){0};
}

const char *gcnopt_default_pass_at(unsigned index)
{
    const Pass *pass = pass_at(default_pipeline, index);
    return pass ? pass->name : NULL;
}

const char *gcnopt_gpu_at(unsigned index)
{
    return target_name_at(index);
}

void offer_name(Suggestion *meant, const char *name)
{
    enum { SHORTEST_PART = 3 };
    suggestion_offer(meant, text_of(name));
    if (!meant->best.length && meant->typed.length >= SHORTEST_PART &&
        text_contains(text_of(name), meant->typed))
        *meant = (Suggestion){.typed = meant->typed, .best = text_of(name), .distance = SIZE_MAX};
}

const char *gcnopt_suggest(const char *typed, const char *(*name_at)(unsigned index))
{
    Suggestion meant = {.typed = text_of(typed)};
    for (unsigned i = 0; name_at(i); i++)
        offer_name(&meant, name_at(i));
    return meant.best.start;
}

const char *gcnopt_version(void)
{
    return GCNOPT_VERSION;
}
