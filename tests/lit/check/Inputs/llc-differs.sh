#!/bin/sh
# llc-differs.sh FILE PREFIX [CPU PASS]: runs llc's pass on FILE, and prints what -equiv says of the
# result. Without CPU and PASS, FILE's header names them. Fails unless it finds a difference.
file=$1 prefix=$2
cpu=${3:-$(sed -n 's/^# cpu: //p' "$file")}
pass=${4:-$(sed -n 's/^# pass: //p' "$file")}
llc -mtriple=amdgcn -mcpu="$cpu" -run-pass="$pass" "$file" -o "$prefix.llc.mir" || exit 1
gcn-opt -mcpu="$cpu" -equiv="$prefix.llc.mir" "$file" 2>&1
test $? = 2
