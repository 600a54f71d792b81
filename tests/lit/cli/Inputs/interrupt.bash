# usage: interrupt.bash SIGNAL COMMAND...
# Starts gcn-opt on an input that never ends, signals it once its temporary file is in this folder,
# and succeeds if it dies of that signal.
signal=$1
shift
coproc exec env --default-signal "$@"
job=$COPROC_PID
until compgen -G '.gcn-opt-*'; do
    kill -0 "$job" || exit 1
    sleep 0.01
done
kill -s "$signal" "$job"
wait "$job"
test "$(kill -l $?)" = "$signal"
