#!/bin/sh
# right-result.sh FILE PREFIX: FILE's header gives a GPU, a pass, inputs and the right result. Checks
# that the function, our output for that pass and the default pipeline's all give that result.
set -e
file=$1 prefix=$2
field() { sed -n "s/^# $1: //p" "$file"; }
cpu=$(field cpu)

cat >"$prefix.expected.mir" <<END
---
$(grep '^name:' "$file")
body: |
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 $(($(field 'right result'))), implicit \$exec
    S_ENDPGM 0, implicit %0
...
END

set_inputs=
for input in $(field input); do
    set_inputs="$set_inputs s/COPY \\${input%=*}\$/V_MOV_B32_e32 $((${input#*=})), implicit \$exec/;"
done

for passes in -run-pass=none "-run-pass=$(field pass)" "-as-llc -run-pass=$(field pass)" ""; do
    # shellcheck disable=SC2086
    gcn-opt -mcpu="$cpu" -verify-machineinstrs -check $passes "$file" -o "$prefix.output.mir"
    sed -i "s/COPY killed /COPY /; $set_inputs" "$prefix.output.mir"
    gcn-opt -mcpu="$cpu" -equiv="$prefix.output.mir" "$prefix.expected.mir" 2>&1 | grep '^equiv: 1 same'
done
