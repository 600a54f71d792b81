#include "prove/view.h"

bool may_be_live_in(const Block *block, Unit unit)
{
    PhysReg reg = {(uint16_t)unit.half, 1};
    if (unit.reg || !block->function->tracks_liveness ||
        !(phys_state(reg) & (STATE_VCC | STATE_SCC)))
        return true;
    for (uint32_t i = 0; i < block->live_ins.count; i++)
        if (phys_overlap(block->live_ins.items[i].reg, reg))
            return true;
    return false;
}

/* What differs for one instruction; or for a block, whose ends are its `next` and `prev`. */
typedef struct Link {
    const void *key;
    const Inst *next, *prev, *content;
    const Block *block;
} Link;

typedef struct Redirection {
    const Reg *key;
    const Inst *def;
    Operand value;
} Redirection;

static Text key_at(const void *address)
{
    return (Text){address, sizeof(void *)};
}

static Link link_of(const View *view, const Block *block, const Inst *inst)
{
    const void *key = inst ? (const void *)inst : block;
    const Link *link = table_get(&view->links, key_at(&key));
    if (link)
        return *link;
    return inst ? (Link){key, inst->next, inst->prev, inst, inst->block}
                : (Link){key, block->first, block->last, NULL, block};
}

const Inst *view_step(const View *view, const Block *block, const Inst *inst, Direction direction)
{
    Link link = link_of(view, block, inst);
    return direction == FORWARD ? link.next : link.prev;
}

const Block *view_block(const View *view, const Inst *inst)
{
    return link_of(view, NULL, inst).block;
}

const Inst *view_content(const View *view, const Inst *inst)
{
    return link_of(view, NULL, inst).content;
}

const Inst *view_def(const View *view, const Reg *reg)
{
    const Redirection *changed = table_get(&view->defs, key_at(&reg));
    return changed ? changed->def : reg->def;
}

Unit view_forward(const View *view, Unit unit)
{
    for (uint32_t i = 0; i < view->forwards.count; i++) {
        const Redirection *forward = table_get(&view->forwards, key_at(&unit.reg));
        if (!forward)
            break;
        unit = unit_of(forward->value, (unsigned)unit.half);
    }
    return unit;
}

/* ---- The changes, in the order in which commit makes them ---- */

static Link *edit_link(View *view, const Block *block, const Inst *inst)
{
    Link *link = ARENA_NEW(view->arena, Link);
    *link = link_of(view, block, inst);
    table_put(view->arena, &view->links, key_at(&link->key), link);
    return link;
}

static void unlink_inst(View *view, const Inst *inst)
{
    Link link = link_of(view, NULL, inst);
    edit_link(view, link.block, link.prev)->next = link.next;
    edit_link(view, link.block, link.next)->prev = link.prev;
}

static void link_before(View *view, const Block *block, const Inst *place, const Inst *inst)
{
    block = place ? view_block(view, place) : block;
    const Inst *prev = view_step(view, block, place, BACKWARD);
    Link *link = edit_link(view, NULL, inst);
    *link = (Link){inst, place, prev, link->content, block};
    edit_link(view, block, prev)->next = inst;
    edit_link(view, block, place)->prev = inst;
}

static void redirect(View *view, Table *table, Redirection redirection)
{
    Redirection *kept = ARENA_NEW(view->arena, Redirection);
    *kept = redirection;
    table_put(view->arena, table, key_at(&kept->key), kept);
}

static void set_defs(View *view, const Inst *content, const Inst *def)
{
    FOR_EACH_OPERAND (operand, content)
        if (is_virtual(*operand) && is_def(*operand) && !is_side_def(content, operand))
            redirect(view, &view->defs, (Redirection){operand->reg, def});
}

View view_of(Arena *arena, const Function *function, const Change *changes, size_t count)
{
    View view = {arena, function};
    for (size_t i = 0; i < count; i++) {
        const Change *change = &changes[i];
        if (change->kind == CHANGE_INSERT) {
            link_before(&view, change->block, change->inst, change->draft);
        } else if (change->kind == CHANGE_MOVE) {
            unlink_inst(&view, change->inst);
            link_before(&view, change->block, change->place, change->inst);
        } else if (change_removes(change)) {
            set_defs(&view, change->inst, NULL);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Change *change = &changes[i];
        if (change->kind == CHANGE_ERASE)
            unlink_inst(&view, change->inst);
        else if (change->kind == CHANGE_REPLACE)
            edit_link(&view, NULL, change->inst)->content = change->draft;
        else if (change->kind == CHANGE_FORWARD)
            redirect(&view, &view.forwards, (Redirection){change->reg, NULL, change->value});
        if (change->draft)
            set_defs(&view, change->draft,
                     change->kind == CHANGE_INSERT ? change->draft : change->inst);
    }
    return view;
}
