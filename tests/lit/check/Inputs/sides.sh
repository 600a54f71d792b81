#!/bin/sh
# sides.sh FILE PREFIX FLAG...: splits FILE in two and compares them with -equiv. A line that ends in
# "; first" or "; second" goes to that side only. Prints the report, then the exit status.
file=$1 prefix=$2
shift 2
sed '/; second$/s/.*//' "$file" >"$prefix.first.mir"
sed '/; first$/s/.*//' "$file" >"$prefix.second.mir"
gcn-opt "$@" -equiv="$prefix.second.mir" "$prefix.first.mir" 2>&1
echo "exit status $?"
