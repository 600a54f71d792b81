/* What the files of si-peephole-sdwa share. */
#ifndef GCNOPT_PASSES_SDWA_SDWA_H
#define GCNOPT_PASSES_SDWA_SDWA_H

#include "passes/sdwa/bytes.h"
#include "rewrite/conditions.h"
#include "rewrite/match.h"

extern const RuleSet sdwa_source_rules, sdwa_result_rules, sdwa_select_rules;

/* ---- Instructions that only move bytes (fields.c) ---- */

typedef struct ByteMove {
    Operand from; /* a virtual register */
    Bytes bytes;
} ByteMove;

/* An extract brings a byte or a word down, as a source selection does. */
#define EXTRACTS \
    OPS(V_LSHRREV_B32, V_ASHRREV_I32, V_LSHRREV_B16, V_ASHRREV_I16, V_BFE_U32, V_BFE_I32, V_AND_B32)

/* A placement takes one up, as a result selection does. */
#define PLACEMENTS OPS(V_LSHLREV_B32, V_LSHLREV_B16)

bool match_extract(const Inst *inst, ByteMove *move);

/* Gives the reason if it is no extract only because its byte or word is out of line. Always false.
 */
bool refuse_odd_field(Rewrite *rw, const Inst *inst);
bool match_placement(const Inst *inst, ByteMove *move);

/* That these are not an extract and the placement of its result. Either could absorb the other, but
 * would then need a move for its own constant. */
bool require_saves_instruction(Rewrite *rw, const Inst *extract, const Inst *placement);

/* ---- Becoming SDWA (convert.c) ---- */

/* What must move to VCC for an instruction to have its SDWA form. These are also the cases that the
 * rules are named by. */
typedef enum VccNeed { NEEDS_NO_VCC, CONDITION_NEEDS_VCC, CARRY_NEEDS_VCC } VccNeed;

/* How far llc looks to see that VCC is free. */
enum { LLC_SELECT_SCAN = 10, LLC_CARRY_SCAN = 25 };

bool has_sdwa_form(const Rewrite *rw, const Inst *inst);

/* That the GPU has SDWA at all. */
bool require_sdwa(Rewrite *rw);

VccNeed vcc_need_of(const Inst *inst);

/* The draft that will replace `inst`, in the SDWA encoding, with its lane masks moved to VCC. NULL,
 * after a refusal, if they cannot be. Asking again gives the same draft. */
Inst *edit_as_sdwa(Rewrite *rw, const Inst *inst);

/* Stages a move for each source that the draft for `inst`, now with selections, cannot hold. */
bool move_scalar_sources(Rewrite *rw, const Inst *inst);

#endif
