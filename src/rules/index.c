#include "rules/index.h"

#include "rewrite/match.h"
#include "rules/synonyms.h"

#include <stdlib.h>

/* Paths are cut here, which bounds the work of a search. */
enum { LONGEST_PATH = 3 };

typedef enum EdgeKind { EDGE_ROOT, EDGE_OPERATION, EDGE_ANY_CONSTANT, EDGE_NUMBER } EdgeKind;

/* It has no padding, and is compared as bytes. */
typedef struct Edge {
    const Branch *from;
    uint32_t kind, label;
} Edge;

struct Branch {
    Edge edge;
    EntryList entries;
    EntryList all;   /* of a root: those filed anywhere under it */
    uint64_t filter; /* a bit for each edge that leaves it, to spare most look-ups */
};

static uint64_t filter_bit(Edge edge)
{
    return UINT64_C(1) << hash_mix(edge.kind, edge.label) % 64;
}

static Branch *follow(const PatternIndex *index, Edge edge)
{
    if (edge.from && !(edge.from->filter & filter_bit(edge)))
        return NULL;
    return table_get(&index->branches, (Text){(const char *)&edge, sizeof edge});
}

/* ---- Filing ---- */

static Branch *grow(PatternIndex *index, Branch *from, EdgeKind kind, uint32_t label)
{
    Edge edge = {from, kind, label};
    Branch *branch = follow(index, edge);
    if (branch)
        return branch;
    branch = ARENA_NEW(index->book->arena, Branch);
    branch->edge = edge;
    table_put(index->book->arena, &index->branches,
              (Text){(const char *)&branch->edge, sizeof edge}, branch);
    if (from)
        from->filter |= filter_bit(edge);
    return branch;
}

/* A 16-bit place ignores the rest of a constant, so only these bits say where a number is filed. */
static uint32_t label_of_number(uint64_t number, Type type)
{
    return (uint32_t)(number & low_mask(lane_bits(type)));
}

/* The end of the path through this statement that the fewest patterns share. A number is rarer in
 * code than anything else, so it wins a tie. */
static Branch *choose_path(PatternIndex *index, const Pattern *pattern, const Statement *statement,
                           Branch *here, unsigned length)
{
    Branch *best = here;
    for (unsigned i = 0; length < LONGEST_PATH && i < statement->source_count; i++) {
        const Argument *source = &statement->sources[i];
        const Variable *variable =
            source->variable == ABSENT ? NULL : &pattern->variables[source->variable];
        Type type = statement_source_type(pattern, statement, i);
        Branch *end = NULL;
        if (!variable || variable->is_pinned) {
            uint64_t number = variable ? variable->pin : source->number;
            end = grow(index, here, EDGE_NUMBER, label_of_number(number, type));
        } else if (variable->is_constant) {
            end = grow(index, here, EDGE_ANY_CONSTANT, 0);
        } else if (variable->statement != ABSENT) {
            const Statement *inner = &pattern->statements[variable->statement];
            end = choose_path(index, pattern, inner,
                              grow(index, here, EDGE_OPERATION, op_family(inner->op)), length + 1);
        }
        if (end && (best == here || end->entries.count < best->entries.count ||
                    (end->entries.count == best->entries.count &&
                     (end->edge.kind == EDGE_NUMBER || best->edge.kind == EDGE_ANY_CONSTANT))))
            best = end;
    }
    return best;
}

SELDOM static void plant(PatternIndex *index, Op op)
{
    RuleBook *book = index->book;
    Op family = op_family(op);
    Branch *root = follow(index, (Edge){NULL, EDGE_ROOT, family});
    bool is_new = !root;
    for (uint32_t entry = 0; is_new && entry < book->entries.count; entry++) {
        if (book->entries.items[entry].family != family)
            continue;
        const Pattern *pattern = book_pattern(book, entry);
        root = grow(index, NULL, EDGE_ROOT, family);
        Branch *end = choose_path(index, pattern, pattern_root(pattern), root, 0);
        VECTOR_PUSH(book->arena, end->entries, entry);
        VECTOR_PUSH(book->arena, root->all, entry);
    }
    VECTOR_PUSH(book->arena, index->roots, root);
    index->root_of[op] = (uint16_t)index->roots.count;
}

/* ---- Searching ---- */

static const Branch *root_for(PatternIndex *index, const Inst *inst)
{
    if (!index->root_of[op_of(inst)])
        plant(index, op_of(inst));
    return index->roots.items[index->root_of[op_of(inst)] - 1];
}

static void collect(PatternIndex *index, const Branch *branch)
{
    for (uint32_t i = 0; branch && i < branch->entries.count; i++)
        VECTOR_PUSH(index->book->arena, index->found, branch->entries.items[i]);
}

static void search(PatternIndex *index, const Branch *here, const Inst *inst)
{
    collect(index, here);
    for (unsigned i = 0; here->filter && i < inst->src_count; i++) {
        uint64_t number;
        Type type = type_of_source(inst, i);
        if (match_number(value_of(inst->src[i]), type, &number)) {
            collect(index, follow(index, (Edge){here, EDGE_NUMBER, label_of_number(number, type)}));
            collect(index, follow(index, (Edge){here, EDGE_ANY_CONSTANT, 0}));
        }
        const Inst *def = original_def(inst->src[i]);
        const Branch *next =
            def ? follow(index, (Edge){here, EDGE_OPERATION, op_family(op_of(def))}) : NULL;
        if (next)
            search(index, next, def);
    }
}

static int compare_entries(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

const EntryList *index_candidates(PatternIndex *index, const Inst *inst)
{
    const Branch *root = root_for(index, inst);
    EntryList *found = &index->found;
    found->count = 0;
    if (root)
        search(index, root, inst);
    if (found->count < 2)
        return found;
    qsort(found->items, found->count, sizeof *found->items, compare_entries);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < found->count; i++)
        if (found->items[i] != found->items[distinct - 1])
            found->items[distinct++] = found->items[i];
    found->count = distinct;
    return found;
}

const EntryList *index_with_root(PatternIndex *index, const Inst *inst)
{
    const Branch *root = root_for(index, inst);
    index->found.count = 0;
    return root ? &root->all : &index->found;
}
