#include "rewrite/lanes/check.h"

bool check_lanes(Rewrite *rw)
{
    (void)rw;
    return true;
}
