/* Putting a goal to the solver. */
#include "prove/goal.h"

/* ---- Answers ---- */

static void transcribe(Prover *prover, Text text)
{
    MirSink sink = prover->transcript;
    if (sink.write && !prover->transcript_failed)
        prover->transcript_failed = !sink.write(sink.context, text.start, text.length);
}

static Answer ask(Prover *prover, Text query, bool needs_model)
{
    static const char *const words[] = {"unsat", "sat", "timeout", "no answer"};
    Answer known = answers_find(prover->answers, query);
    if (known != ANSWER_NONE && (known != ANSWER_SAT || !needs_model))
        return known;
    transcribe(prover, query);
    Answer answer = solver_check(&prover->solver, query);
    transcribe(prover,
               text_of(arena_format(&prover->goal_arena, "; %s\n(reset)\n", words[answer])));
    if (known == ANSWER_NONE && answer != ANSWER_NONE)
        answers_add(prover->answers, prover->arena, query, answer);
    return answer;
}

uint64_t model_value(Solver *solver, const Query *query, Ref ref, unsigned lane)
{
    Buffer name = {.arena = query->graph->arena};
    uint64_t value = 0;
    return smtlib_name(query, ref, lane, &name) &&
                   solver_value(solver, buffer_text(&name).start, &value)
               ? value
               : 0;
}

unsigned model_lane(Solver *solver)
{
    uint64_t lane = 0;
    return solver_value(solver, SMTLIB_LANE, &lane) ? (unsigned)lane % MAX_LANES : 0;
}

Decision prover_decide(Prover *prover, const Goal *goal)
{
    static const unsigned looseness[PRECISIONS] = {LOOSE_ARITHMETIC | LOOSE_LANES, LOOSE_LANES,
                                                   LOOSE_ARITHMETIC, 0};
    unsigned matters = 0;
    for (unsigned i = 0; i < goal->precisions; i++) {
        if (looseness[0] & ~looseness[i] & ~matters)
            continue;
        Query query = smtlib_query(goal->graph, goal->fails, looseness[i], &goal->cuts);
        matters |= query.loosened;
        Answer answer = ask(prover, query.text, goal->replay);
        if (answer == ANSWER_UNSAT)
            return (Decision){VERDICT_SAME};
        if (answer == ANSWER_TIMEOUT)
            return (Decision){VERDICT_NOT_JUDGED,
                              arena_format(&prover->scratch, "the solver took over %u ms",
                                           prover->solver.milliseconds)};
        if (answer == ANSWER_NONE)
            return (Decision){VERDICT_NOT_JUDGED,
                              solver_failure(&prover->solver, &prover->scratch)};
        if (goal->replay && goal->replay(goal->context, &prover->solver, &query))
            return (Decision){VERDICT_DIFFERENT};
    }
    return (Decision){VERDICT_NOT_JUDGED};
}

/* ---- Starting and stopping ---- */

void prover_start(Prover *prover)
{
    prover->scratch.exhausted = prover->goal_arena.exhausted = prover->arena->exhausted;
    if (!prover->answers)
        prover->answers = answers_new(prover->arena);
}

/* A solver that gave one answer to everything would prove anything. */
const char *prover_test_solver(Prover *prover)
{
    enum { TIME_TO_START = 5000 };
#define ASKING(claim) \
    TEXT("(set-logic QF_BV)\n(declare-fun x () (_ BitVec 8))\n(assert " claim ")\n(check-sat)\n")
    Solver *solver = &prover->solver;
    unsigned limit = solver->milliseconds;
    solver->milliseconds = limit > TIME_TO_START ? limit : TIME_TO_START;
    Answer odd = solver_check(solver, ASKING("(= (bvadd x x) #x01)"));
    Answer even = odd == ANSWER_UNSAT ? solver_check(solver, ASKING("(= (bvadd x x) #x02)")) : odd;
    solver->milliseconds = limit;
#undef ASKING
    if (odd == ANSWER_UNSAT && even == ANSWER_SAT)
        return NULL;
    if (even == ANSWER_NONE)
        return solver_failure(solver, prover->arena);
    return arena_format(prover->arena,
                        even == ANSWER_TIMEOUT ? "%s does not answer"
                                               : "%s gives a wrong answer to a simple question",
                        solver->program);
}

void prover_stop(Prover *prover)
{
    solver_stop(&prover->solver);
    arena_free(&prover->scratch);
    arena_free(&prover->goal_arena);
}

bool has_fixed_mode(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->writes & STATE_MODE)
                return false;
    return !function->dynamic_mode;
}
