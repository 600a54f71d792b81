/* What involves EXEC, or a lane's place in the wave. */
#include "isa/meaning/vocabulary.h"

Expr write_exec(Expr mask)
{
    expansion_of(mask)->results[RESULT_EXEC] = mask;
    return with_second(mask, nonzero(mask));
}

Expr save_exec(Expr exec, Expr mask)
{
    write_exec(mask);
    return exec;
}

/* The hardware reads a lane's number modulo the size of the wave. */
Expr named_lane(Expr number)
{
    return zext(low_bits(number, trailing_zeros(computation_of(number)->wave_size)), 32);
}

/* Lane 0, if none is active. */
Expr first_active_lane(Expr exec)
{
    return named_lane(clz(reverse(exec)));
}

Expr lanes_below(Expr in)
{
    return ones_below(lane_number(in), 64);
}
