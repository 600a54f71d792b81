/* Makes staged drafts encodable, by moving the sources that they cannot hold into registers. */
#ifndef GCNOPT_REWRITE_ENCODE_H
#define GCNOPT_REWRITE_ENCODE_H

#include "rewrite/rewrite.h"

/* That each staged draft can be encoded, once the sources that it cannot hold are in moves, which
 * this stages. The cost model does this itself. */
bool require_encodable(Rewrite *rw);

#endif
