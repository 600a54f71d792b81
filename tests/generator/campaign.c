/* Runs many trials, keeps the smallest input for each kind of failure, and says which rules never
 * fired. Trials run in a child process, so a crash or a hang is one more failure. */
#include "trial.h"

#include "passes/passes.h"
#include "rules/engine.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: campaign [flags] LIT-FOLDER\n"
    "  -first=N, -count=N   which functions to generate (0 and 1000)\n"
    "  -keep=FOLDER         where failing inputs go (failures)\n"
    "  -every-rule          fail if a rule never fires\n"
    "  -mcpu=GPU, -mattr=F  generate for one GPU alone\n"
    "  -print=input|output  with -mcpu: print each function before or after its passes\n";

enum { MAX_RULES = 1024, MOST_REDUCTIONS = 500, SECONDS_FOR_A_TRIAL = 20 };

static const char *const outcome_names[OUTCOME_COUNT] = {
    "unchanged",      "same",      "not-judged", "different",
    "invalid-output", "unsettled", "crash",      "invalid-input"};

typedef struct RuleTally {
    const Rule *rule; /* NULL in the first, which has the failures that are no rule's */
    uint64_t fired;   /* in trials that were judged the same */
    uint64_t failures[OUTCOME_COUNT];
} RuleTally;

/* Shared with the child. */
typedef struct Tally {
    uint64_t next;
    uint64_t outcomes[OUTCOME_COUNT];
    RuleTally rules[MAX_RULES];
    size_t rule_count;
} Tally;

typedef struct Campaign {
    Generator generator;
    uint64_t first, count;
    const char *keep, *print;
    bool needs_every_rule;
    Tally *tally;
} Campaign;

static RuleTally *tally_of(Tally *tally, const Rule *rule)
{
    for (size_t i = 0; i < tally->rule_count; i++)
        if (tally->rules[i].rule == rule)
            return &tally->rules[i];
    if (tally->rule_count == MAX_RULES)
        abort();
    tally->rules[tally->rule_count].rule = rule;
    return &tally->rules[tally->rule_count++];
}

static void list_rules(Tally *tally)
{
    tally_of(tally, NULL);
    for (const Pass *const *pass = all_passes; *pass; pass++)
        for (size_t i = 0; pass_rule_at(*pass, i); i++)
            tally_of(tally, pass_rule_at(*pass, i));
}

static const char *name_of(const Rule *rule)
{
    return rule ? rule->name : "no-rule";
}

static void keep_if_smallest(const Campaign *campaign, const Trial *trial, const Rule *rule)
{
    Buffer path = {.arena = trial->arena};
    buffer_format(&path, "%s/%s.%s.mir", campaign->keep, name_of(rule),
                  outcome_names[trial->outcome]);
    const char *name = buffer_text(&path).start;
    Text text = trial_reproducer(trial);
    struct stat kept;
    bool is_first = !tally_of(campaign->tally, rule)->failures[trial->outcome]++;
    if (!is_first && stat(name, &kept) == 0 && (size_t)kept.st_size <= text.length)
        return;

    mkdir(campaign->keep, 0777);
    FILE *file = fopen(name, "w");
    if (!file || fputs(text.start, file) < 0 || fclose(file) != 0)
        perror(name);
}

static void record(const Campaign *campaign, Trial trial, Driver drivers[2])
{
    uint64_t earlier = campaign->tally->outcomes[trial.outcome]++;
    if (trial.outcome >= OUTCOME_DIFFERENT) {
        if (trial.rewrites.count && earlier < MOST_REDUCTIONS)
            trial_reduce(&trial, drivers);
        keep_if_smallest(campaign, &trial, trial_blame(&trial, drivers));
    }
    for (uint32_t i = 0; trial.outcome == OUTCOME_SAME && i < trial.rewrites.count; i++)
        tally_of(campaign->tally, trial.rewrites.items[i])->fired++;
}

static void print_function(const Campaign *campaign, const Trial *trial)
{
    if (strcmp(campaign->print, "input") == 0)
        fputs(trial->program.function.start, stdout);
    else if (trial->result.function)
        fputs(program_print(trial->arena, &trial->result).start, stdout);
    fflush(stdout);
}

static void run_trials(const Campaign *campaign, Driver drivers[2])
{
    Arena arena = {0};
    for (Tally *tally = campaign->tally; tally->next < campaign->count; tally->next++) {
        alarm(SECONDS_FOR_A_TRIAL);
        arena_reset(&arena);
        Trial trial = trial_make(&campaign->generator, campaign->first + tally->next, &arena);
        trial_run(&trial, drivers);
        record(campaign, trial, drivers);
        if (campaign->print)
            print_function(campaign, &trial);
    }
}

static bool survives_trials(const Campaign *campaign, Driver drivers[2])
{
    pid_t child = fork();
    if (child == 0) {
        run_trials(campaign, drivers);
        _exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void run_campaign(Campaign *campaign, Arena *arena)
{
    RuleBook book = {.arena = arena};
    Driver drivers[2] = {{.arena = arena, .file_rules = engine_for(&book)},
                         {.arena = arena, .file_rules = engine_for(&book), .options.as_llc = true}};
    group_models_by_rule(&campaign->generator.models, arena, drivers);
    while (!survives_trials(campaign, drivers)) {
        uint64_t number = campaign->first + campaign->tally->next++;
        fprintf(stderr, "function %" PRIu64 " crashed or hung\n", number);
        Trial trial = trial_make(&campaign->generator, number, arena);
        trial.outcome = OUTCOME_CRASH;
        trial.reason = TEXT("it crashed or hung");
        record(campaign, trial, NULL);
    }
    driver_free(&drivers[0]);
    driver_free(&drivers[1]);
}

/* Whether the campaign passed. */
static bool report(const Campaign *campaign)
{
    const Tally *tally = campaign->tally;
    bool passed = true;
    size_t fired = 0;
    for (const RuleTally *entry = tally->rules; entry < tally->rules + tally->rule_count; entry++) {
        for (Outcome outcome = OUTCOME_DIFFERENT; outcome < OUTCOME_COUNT; outcome++) {
            if (!entry->failures[outcome])
                continue;
            fprintf(stderr, "failed %" PRIu64 " times: %s/%s.%s.mir\n", entry->failures[outcome],
                    campaign->keep, name_of(entry->rule), outcome_names[outcome]);
            passed = false;
        }
        fired += entry->fired != 0;
        if (entry->rule && !entry->fired && campaign->needs_every_rule) {
            fprintf(stderr, "never fired: %s\n", entry->rule->name);
            passed = false;
        }
    }
    fprintf(stderr, "%" PRIu64 " functions", campaign->count);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        fprintf(stderr, ", %" PRIu64 " %s", tally->outcomes[outcome], outcome_names[outcome]);
    fprintf(stderr, "\n%zu of %zu rules fired\n", fired, tally->rule_count - 1);
    return passed;
}

static bool read_flags(Campaign *campaign, int argc, char **argv)
{
    static const struct option flags[] = {
        {"first", required_argument, NULL, 'f'}, {"count", required_argument, NULL, 'n'},
        {"keep", required_argument, NULL, 'k'},  {"every-rule", no_argument, NULL, 'e'},
        {"mcpu", required_argument, NULL, 'c'},  {"mattr", required_argument, NULL, 'a'},
        {"print", required_argument, NULL, 'p'}, {0}};
    for (int flag; (flag = getopt_long_only(argc, argv, "", flags, NULL)) != -1;) {
        if (flag == 'f')
            campaign->first = strtoull(optarg, NULL, 10);
        else if (flag == 'n')
            campaign->count = strtoull(optarg, NULL, 10);
        else if (flag == 'k')
            campaign->keep = optarg;
        else if (flag == 'e')
            campaign->needs_every_rule = true;
        else if (flag == 'c')
            campaign->generator.cpu = optarg;
        else if (flag == 'a')
            campaign->generator.features = optarg;
        else if (flag == 'p')
            campaign->print = optarg;
        else
            return false;
    }
    const char *cpu = campaign->generator.cpu;
    Target target;
    return optind == argc - 1 && (cpu ? target_find(text_of(cpu), &target) : !campaign->print);
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Campaign campaign = {.count = 1000, .keep = "failures"};
    campaign.tally =
        mmap(NULL, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool passed = campaign.tally != MAP_FAILED && read_flags(&campaign, argc, argv) &&
                  generator_start(&campaign.generator, &arena, argv[optind]);
    if (passed) {
        list_rules(campaign.tally);
        run_campaign(&campaign, &arena);
        passed = report(&campaign);
    } else {
        fputs(usage, stderr);
    }
    arena_free(&arena);
    return !passed;
}
