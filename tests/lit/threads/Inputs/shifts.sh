#!/bin/sh
# usage: shifts.sh FUNCTIONS SHIFTS
awk -v functions="$1" -v shifts="$2" 'BEGIN {
    for (f = 0; f < functions; f++) {
        printf "---\nname: f%d\nbody: |\n  bb.0:\n    %%0:vgpr_32 = COPY $vgpr0\n    %%1:sreg_32 = S_MOV_B32 16\n", f
        for (i = 2; i < 2 + shifts; i++)
            printf "    %%%d:vgpr_32 = V_LSHRREV_B32_e64 %%1, %%0, implicit $exec\n    S_NOP 0, implicit %%%d\n", i, i
        print "    S_ENDPGM 0\n..."
    }
}'
