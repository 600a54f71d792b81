# usage: interrupt.bash SIGNAL COMMAND...
# Signals gcn-opt once it has started two runs of stuck-llc.sh, and succeeds if all three die.
signal=$1
shift
export PIDS=$signal.pids
: > "$PIDS"
env --default-signal "$@" &
job=$!
until [ "$(wc -l < "$PIDS")" = 2 ]; do
    kill -0 "$job" || exit 1
    sleep 0.01
done
kill -s "$signal" "$job"
wait "$job"
test "$(kill -l $?)" = "$signal" || exit 1
while read -r child; do
    timeout 10 sh -c "while grep -qs '^State:.[^Z]' /proc/$child/status; do sleep 0.01; done" || exit 1
done < "$PIDS"
