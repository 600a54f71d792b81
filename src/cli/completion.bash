# Bash completion for gcn-opt. Flags, GPUs, passes and rules come from the program itself.

_gcn_opt_values() {
    local program=$1 flag=$2
    case $flag in
    mcpu) "$program" -list-gpus ;;
    run-pass | passes | start-before) echo none && "$program" -list-passes | sed '/^$/,$d; s/ .*//' ;;
    disable-rule | explain-rule | reduce) "$program" -list-rules | sed -n 's/^  \([^ ]*\).*/\1/p' ;;
    mtriple) echo amdgcn amdgcn-amd-amdhsa amdgcn-amd-amdpal amdgcn-mesa-mesa3d ;;
    llvm-version) echo 19 20 21 22 ;;
    march) echo amdgcn ;;
    x) echo mir ir ;;
    filetype) echo asm obj hsaco ;;
    explain | stats) echo text json ;;
    color) echo always never auto ;;
    esac
}

_gcn_opt() {
    local program=$1 word=$2 flag=$3 words earlier=
    # Bash makes a word of the "=" in -mcpu=gfx900.
    if [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ ${COMP_WORDS[COMP_CWORD]} != = && ($flag != -* || $flag == *-explain || $flag == *-stats || $flag == *-color) ]]; then
        flag=
    fi

    if [[ $word == -* ]]; then
        [[ $word == --* ]] && earlier=-
        words=$("$program" -help | sed -n 's/^  \(-[a-z-]*=\?\).*/\1/p')
    else
        [[ $word == *,* ]] && earlier=${word%,*},
        flag=${flag#-}
        words=$(_gcn_opt_values "$program" "${flag#-}")
    fi
    mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$words" -- "${word#"$earlier"}")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _gcn_opt gcn-opt
