#include "report/dot.h"

#include "report/describe.h"
#include "report/quote.h"

#include <sys/param.h>

typedef struct Graph {
    Buffer *out;
    unsigned serial;
    const History *history;
    Buffer phrase;
} Graph;

void dot_begin(Buffer *out)
{
    buffer_add_string(out, "digraph \"def-use\" {\n"
                           "  graph [fontname=monospace, labeljust=l, ranksep=0.3, nodesep=0.2]\n"
                           "  node [fontname=monospace, fontsize=10, shape=box, height=0.3,\n"
                           "        style=\"filled,rounded\", fillcolor=white, color=gray40]\n"
                           "  edge [color=gray40, arrowsize=0.6]\n");
}

void dot_end(Buffer *out)
{
    buffer_add_string(out, "}\n");
}

/* A call can have dozens of operands, and Graphviz refuses a very long string. */
static void add_label(Buffer *out, Text text)
{
    enum { LONGEST_LABEL = 120 };
    escape_dot(out, (Text){text.start, MIN(text.length, LONGEST_LABEL)});
    buffer_add_string(out, text.length > LONGEST_LABEL ? "..." : "");
}

static void add_node(Graph *graph, const Inst *inst)
{
    graph->phrase.length = 0;
    describe_inst(&graph->phrase, inst);
    buffer_format(graph->out, "      f%u_%u [label=\"", graph->serial, inst->id);
    add_label(graph->out, buffer_text(&graph->phrase));
    const Rule *rule = history_of(graph->history, inst).rule;
    if (rule)
        buffer_format(graph->out, "\\n(%s)\", fillcolor=\"#ffe9a8\", penwidth=2]\n", rule->name);
    else
        buffer_add_string(graph->out, "\"]\n");
}

static void add_block(Graph *graph, const Block *block)
{
    buffer_format(graph->out,
                  "    subgraph cluster_f%u_b%u {\n"
                  "      graph [label=\"bb.%u\", style=filled, fillcolor=gray95, color=gray70]\n",
                  graph->serial, block->index, block->number);
    FOR_EACH_INST (inst, block)
        if (!has_trait(inst, TRAIT_DEBUG))
            add_node(graph, inst);
    buffer_add_string(graph->out, "    }\n");
}

/* What reaches a PHI is dashed. If it comes round a loop, it has no say in the layout. */
static void add_edges_from(Graph *graph, const Inst *def, const Reg *reg)
{
    FOR_EACH_USE (use, reg) {
        const Inst *user = use->user;
        bool goes_back = user->block->index <= def->block->index;
        buffer_format(graph->out, "    f%u_%u -> f%u_%u%s\n", graph->serial, def->id, graph->serial,
                      user->id,
                      op_of(user) != PHI ? ""
                      : goes_back        ? " [style=dashed, constraint=false]"
                                         : " [style=dashed]");
    }
}

/* Outside SSA, the edges leave a register's first def: edges from each could be quadratic. */
static void add_edges(Graph *graph, const Function *function)
{
    bool *drawn = ARENA_ARRAY(graph->phrase.arena, bool, function->regs.count);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INST (inst, block) {
            FOR_EACH_OPERAND (operand, inst) {
                if (!is_virtual(*operand) || !is_def(*operand) || drawn[operand->reg->index])
                    continue;
                drawn[operand->reg->index] = true;
                add_edges_from(graph, inst, operand->reg);
            }
        }
    }
}

void dot_add_function(Buffer *out, unsigned serial, const Function *function,
                      const History *history)
{
    Graph graph = {out, serial, history, {.arena = history->arena}};
    buffer_format(out, "  subgraph cluster_f%u {\n    graph [color=white, label=\"", serial);
    add_label(out, function->name);
    buffer_add_string(out, "\"]\n");
    FOR_EACH_BLOCK (block, function)
        add_block(&graph, block);
    add_edges(&graph, function);
    buffer_add_string(out, "  }\n");
}
