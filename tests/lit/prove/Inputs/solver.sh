#!/bin/sh
# A solver that passes the two opening questions, and then does as $FAULT says.
echo $$ >>"$PIDS"
while read -r line; do
    case $line in
    *'(bvadd x x) #x01'*) answer=unsat ;;
    *'(bvadd x x) #x02'*) answer=sat ;;
    '(check-sat)')
        case ${answer:-$FAULT} in
        crash) kill -KILL $$ ;;
        hang) exec sleep 600 ;;
        escape) printf '\033[2Junsat\n' ;;
        *) echo "${answer:-$FAULT}" ;;
        esac
        answer= ;;
    '(get-value'*) echo '((v #x00000000))' ;;
    esac
done
