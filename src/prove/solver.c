#include "prove/solver.h"

#include "base/child.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* ---- The process ---- */

/* A socket, since writing to a pipe whose reader has died would kill the caller. */
static bool start(Solver *solver)
{
    bool is_cvc = strncmp(basename(solver->program), "cvc", strlen("cvc")) == 0;
    const char *const as_z3[] = {solver->program, "-in", NULL};
    const char *const as_cvc[] = {solver->program, "--lang=smt2", "--fp-exp", NULL};
    int ends[2];
    solver->child = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        solver->child = child_start(is_cvc ? as_cvc : as_z3, (Streams){ends[1], ends[1], ends[1]});
        solver->socket = ends[0];
        solver->start_error = solver->child < 0 ? errno : 0;
        close(ends[1]);
        if (solver->child < 0)
            close(ends[0]);
    } else {
        solver->start_error = errno;
    }
    solver->child = solver->start_error ? 0 : solver->child;
    return solver->child;
}

void solver_stop(Solver *solver)
{
    if (!solver->child)
        return;
    child_stop(solver->child);
    close(solver->socket);
    solver->child = 0;
}

/* ---- Talking to it ---- */

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A reply is a word, or a list that may run over several lines. */
static bool is_whole(Text reply)
{
    int64_t depth = 0;
    for (size_t i = 0; i < reply.length; i++)
        depth += (reply.start[i] == '(') - (reply.start[i] == ')');
    return reply.length && depth <= 0 && text_end(reply)[-1] == '\n';
}

typedef enum Exchange { EXCHANGE_DONE, EXCHANGE_LATE, EXCHANGE_BROKEN } Exchange;

/* It listens while it sends, since a solver that objects may do so at any point. */
static Exchange exchange(Solver *solver, Text unsent)
{
    enum { STEP = 4096, LONGEST_REPLY = 1 << 16 };
    Buffer *reply = &solver->reply;
    int64_t deadline = milliseconds_now() + solver->milliseconds;
    while (!is_whole(buffer_text(reply))) {
        struct pollfd events = {solver->socket, unsent.length ? POLLIN | POLLOUT : POLLIN};
        int64_t left = deadline - milliseconds_now();
        if (left < 0)
            return EXCHANGE_LATE;
        if (poll(&events, 1, left < INT32_MAX ? (int)left + 1 : INT32_MAX) <= 0)
            continue;
        bool receives = events.revents != POLLOUT;
        ssize_t count =
            receives
                ? recv(solver->socket, buffer_room(reply, STEP), STEP, MSG_DONTWAIT)
                : send(solver->socket, unsent.start, unsent.length, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            continue;
        if (count <= 0 || reply->length > LONGEST_REPLY)
            return EXCHANGE_BROKEN;
        if (receives)
            reply->length += (size_t)count;
        else
            unsent = text_between(unsent.start + count, text_end(unsent));
    }
    return unsent.length ? EXCHANGE_BROKEN : EXCHANGE_DONE;
}

/* After anything but a clear answer it is stopped, so that no late reply can pass for the next. */
Answer solver_check(Solver *solver, Text query)
{
    const Text preamble = TEXT("(reset)\n(set-option :produce-models true)\n");
    solver->reply.length = 0;
    if (!solver->child && !start(solver))
        return ANSWER_NONE;
    Exchange result = send(solver->socket, preamble.start, preamble.length,
                           MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)preamble.length
                          ? exchange(solver, query)
                          : EXCHANGE_BROKEN;
    Text reply = buffer_text(&solver->reply);
    if (result == EXCHANGE_DONE && (text_is(reply, "sat\n") || text_is(reply, "unsat\n")))
        return text_is(reply, "sat\n") ? ANSWER_SAT : ANSWER_UNSAT;
    solver_stop(solver);
    return result == EXCHANGE_LATE ? ANSWER_TIMEOUT : ANSWER_NONE;
}

/* reply = "((" expression " " ("#x" DIGITS | "#b" DIGITS) "))" */
bool solver_value(Solver *solver, const char *expression, uint64_t *value)
{
    char request[128];
    snprintf(request, sizeof request, "(get-value (%s))\n", expression);
    solver->reply.length = 0;
    bool replied = solver->child && exchange(solver, text_of(request)) == EXCHANGE_DONE;
    Text reply = buffer_text(&solver->reply);
    const char *literal = strrchr(reply.start, '#');
    if (!replied || !literal || !text_starts_with(reply, TEXT("(("))) {
        solver_stop(solver);
        return false;
    }
    *value = strtoull(literal + strlen("#x"), NULL, literal[1] == 'x' ? 16 : 2);
    return true;
}

const char *solver_failure(Solver *solver, Arena *arena)
{
    enum { SHOWN = 120 };
    Text said = text_before(buffer_text(&solver->reply), TEXT("\n"));
    if (solver->start_error)
        return arena_format(arena, "cannot run %s: %s", solver->program,
                            strerror(solver->start_error));
    if (!said.length)
        return arena_format(arena, "%s ended with no answer", solver->program);
    return arena_format(arena, "%s answered '%.*s'", solver->program,
                        said.length < SHOWN ? (int)said.length : SHOWN, said.start);
}
