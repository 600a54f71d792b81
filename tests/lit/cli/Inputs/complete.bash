# usage: complete.bash SCRIPT WORD...
# Prints what Tab offers at the end of a command, given in the words that bash would split it into.
# shellcheck source=/dev/null
source "$1"
shift
COMP_WORDS=("$@")
COMP_CWORD=$(($# - 1))
word=${COMP_WORDS[-1]}
if [[ $word == = ]]; then
    _gcn_opt "$1" '' "${COMP_WORDS[-2]}"
else
    _gcn_opt "$1" "$word" "${COMP_WORDS[-2]}"
fi
echo "[${COMPREPLY[*]}]"
