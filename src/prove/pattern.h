/* Proofs of the rules of rule files, for all their values and constants. */
#ifndef GCNOPT_PROVE_PATTERN_H
#define GCNOPT_PROVE_PATTERN_H

#include "prove/prover.h"
#include "rules/book.h"

/* Of one rule as it is written: `count` entries, one for each variant. It is proved on `only`, or
 * if that is NULL on every GPU that has its operations. A rule whose conditions can never hold is
 * "different", with no inputs. The result lasts until the next proof. */
Comparison prove_pattern(Prover *prover, const Entry *variants, size_t count, const Target *only);

#endif
