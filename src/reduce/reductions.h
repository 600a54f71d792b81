/* The ways to make a function smaller. Each goes over its own kind of part in a fixed order, asks
 * is_chosen once for each part that it could take away, and takes those that are. */
#ifndef GCNOPT_REDUCE_REDUCTIONS_H
#define GCNOPT_REDUCE_REDUCTIONS_H

#include "reduce/repair.h"

/* The parts from `first` up to `end`, counted over all the functions of a program. */
typedef struct Choice {
    size_t first, end;
    size_t asked;
} Choice;

static inline bool is_chosen(Choice *choice)
{
    size_t part = choice->asked++;
    return part >= choice->first && part < choice->end;
}

typedef void Reduction(Edit *edit, Choice *choice);

/* blocks.c */
Reduction fall_through, keep_first_successor, keep_last_successor, end_program_early, merge_blocks,
    skip_empty_blocks, drop_evident_control;

/* instructions.c */
Reduction erase_call_frames, erase_instructions, bypass_instructions, gather_observers;

/* details.c */
Reduction drop_implicit_operands, drop_live_ins, drop_hints, drop_flags, drop_work_group_size,
    renumber_inputs, renumber;

/* fields.c. These work on the text of printed functions, since the IR does not hold their fields.
 */
Text drop_fields(Arena *arena, Text functions, Choice *choice);
Text join_mode_lines(Arena *arena, Text functions);
Text shorten_stack_objects(Arena *arena, Text functions);

#endif
