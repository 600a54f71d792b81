#!/bin/sh
# checked.sh TEST FLAG...: runs gcn-opt with the verifier, -check and -prove. A function that is not
# judged has not been checked, so that fails too, unless TEST has a line
# "NOT-JUDGED: name, because ...".
test=$1
shift
{ said=$(gcn-opt -verify-machineinstrs -check -prove "$@" 2>&1 >&3); } 3>&1
status=$?
[ -z "$said" ] || printf '%s\n' "$said" >&2
for name in $(printf '%s\n' "$said" | sed -n "s/.*warning: '\(.*\)' is not judged: .*/\1/p"); do
    if ! grep -qF "NOT-JUDGED: $name," "$test"; then
        echo "$test: error: the test does not expect '$name' to go unjudged" >&2
        status=1
    fi
done
exit $status
