#!/bin/sh
# usage: alike.sh PREFIX FLAGS...
# Succeeds if gcn-opt gives the same output, messages and status, in the same order, on one thread
# and on several. It prints them.
prefix=$1
shift
for threads in 1 2 5; do
    gcn-opt -j $threads "$@" > "$prefix.$threads" 2>&1
    echo "status $?" >> "$prefix.$threads"
    cmp "$prefix.1" "$prefix.$threads" || exit
done
cat "$prefix.1"
