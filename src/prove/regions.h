/* Proving that one region refines another: two functions, or some blocks before and after a
 * rewrite. */
#ifndef GCNOPT_PROVE_REGIONS_H
#define GCNOPT_PROVE_REGIONS_H

#include "prove/goal.h"
#include "prove/region.h"
#include "prove/view.h"

/* `options` is NULL unless both are whole functions. Only those can be replayed,
 * and so refuted. */
Comparison prove_regions(Prover *prover, const View views[STAGES], const Region regions[STAGES],
                         const EquivOptions *options);

#endif
