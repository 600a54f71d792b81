#include "passes/flatten/branch.h"

#include "analysis/properties.h"

#include <sys/param.h>

const Inst *conditional_branch(const Block *block)
{
    if (block->successors.count != 2 || block->has_side_exit ||
        block->successors.items[0].block == block->successors.items[1].block)
        return NULL;
    const Inst *branch = block->last;
    if (branch && op_of(branch) == S_BRANCH)
        branch = branch->prev;
    if (!branch || !has_trait(branch, TRAIT_TERMINATOR) || branch->bundling ||
        (branch->prev && has_trait(branch->prev, TRAIT_TERMINATOR)))
        return NULL;
    return branch_target(branch) ? branch : NULL;
}

const Block *other_successor(const Block *block, const Block *successor)
{
    return block->successors.items[block->successors.items[0].block == successor].block;
}

const Inst *after_phis(const Block *block)
{
    const Inst *inst = block->first;
    while (inst && (op_of(inst) == PHI || has_trait(inst, TRAIT_DEBUG)))
        inst = inst->next;
    return inst;
}

bool is_harmless(const Inst *inst)
{
    Op op = op_of(inst);
    if (inst->bundling || has_trait(inst, TRAIT_EFFECTS | TRAIT_LOAD) ||
        inst_may_raise_exception(inst) || (inst->writes & ~STATE_SCC) ||
        (inst->reads & ~(STATE_EXEC | STATE_MODE)) ||
        !(has_trait(inst, TRAIT_VALU | TRAIT_SALU) || op == COPY || op == REG_SEQUENCE ||
          op == IMPLICIT_DEF))
        return false;
    FOR_EACH_SOURCE (source, inst)
        if (is_physical(*source))
            return false;
    return true;
}

const Inst *last_writer(const Inst *branch, States states)
{
    const Inst *writer = branch->prev;
    while (writer && !(writer->writes & states))
        writer = writer->prev;
    return writer;
}

bool is_read_between(const Inst *writer, const Inst *branch, State state)
{
    for (const Inst *inst = writer->next; inst != branch; inst = inst->next)
        if (inst->reads & state)
            return true;
    return false;
}

const Inst *deciding_compare(const Inst *branch)
{
    if (!op_is_among(op_of(branch),
                     OPS(S_CBRANCH_SCC0, S_CBRANCH_SCC1, S_CSELECT_B32, S_CSELECT_B64)) ||
        !(branch->reads & STATE_SCC))
        return NULL;
    const Inst *compare = last_writer(branch, STATE_SCC);
    if (!compare || compare->bundling || !has_trait(compare, TRAIT_COMPARE) ||
        signature_of(compare)->src_slot[1] == SLOT_SIMM16)
        return NULL;
    FOR_EACH_SOURCE (source, compare)
        if (!def_of(*source) && !is_immediate(*source))
            return NULL;
    return compare;
}

Inst *draft_jump(Rewrite *rw, Op op, const Block *target)
{
    Operand block = {.kind = OPERAND_BLOCK, .block = (Block *)target};
    Operand tested = physical_register(op == S_CBRANCH_EXECZ ? PHYS_WORDS(WORD_EXEC, 2) : PHYS_SCC);
    tested.flags = OPERAND_IMPLICIT;
    Inst *jump = draft_generic(rw, op, NO_OPERAND, &block, 1);
    draft_add_extra(rw, jump, tested);
    return jump;
}

static bool comes_by_way_of(const Flow *flow, const Block *fork, const Block *successor,
                            const Inst *phi, size_t input)
{
    if (successor == phi->block)
        return phi_block(phi, input) == fork;
    return successor->predecessors.count == 1 &&
           flow_dominates(flow, successor, phi_block(phi, input));
}

int taken_input(const Flow *flow, const Inst *branch, const Inst *phi)
{
    const Block *fork = branch->block, *target = branch_target(branch);
    for (size_t i = 0; i < 2 && pair_count(phi) == 2; i++)
        if (comes_by_way_of(flow, fork, target, phi, i) &&
            comes_by_way_of(flow, fork, other_successor(fork, target), phi, !i))
            return (int)i;
    return -1;
}

/* Where the stretch of dominator_preorder that starts at `first` ends: at a block that no edge from
 * the stretch passes over, and that is not the middle of an if-else. */
static uint32_t end_of_stretch(const Flow *flow, uint32_t first)
{
    uint32_t at = first, furthest = first;
    for (; at < flow->count; at++) {
        const Block *block = flow->dominator_preorder[at];
        const Inst *branch = conditional_branch(block);
        if (at > first && at >= furthest && !(branch && op_of(branch) == SI_ELSE))
            break;
        for (uint32_t i = 0; i < block->successors.count; i++) {
            uint32_t place = flow_node(flow, block->successors.items[i].block)->enter;
            furthest = MAX(furthest, place);
        }
    }
    return at;
}

/* Going back through a stretch takes inner branches first. The stretches go in order, so that what
 * they make lies in memory as later passes will read it. */
void try_on_branches(Rewrite *rw, const Function *function, bool (*rule)(Rewrite *, const Inst *))
{
    if (!function->is_ssa || function->blocks.count < 2)
        return;
    const Flow *flow = rewrite_flow(rw);
    for (uint32_t first = 0, end; first < flow->count; first = end) {
        end = end_of_stretch(flow, first);
        for (uint32_t i = end; i-- > first;) {
            const Inst *branch = conditional_branch(flow->dominator_preorder[i]);
            rewrite_begin(rw, branch);
            if (branch && rule(rw, branch))
                rewrite_commit(rw);
        }
    }
}
