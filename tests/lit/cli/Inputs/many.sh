#!/bin/sh
# usage: many.sh FUNCTIONS INSTRUCTIONS
awk -v functions="$1" -v instructions="$2" 'BEGIN {
    for (f = 0; f < functions; f++) {
        printf "---\nname: f%d\nbody: |\n  bb.0:\n", f
        for (i = 0; i < instructions; i++)
            print "    S_NOP 0"
        print "..."
    }
}'
