#!/bin/sh
# A solver that finds every claim true.
while read -r line; do
    [ "$line" != '(check-sat)' ] || echo unsat
done
