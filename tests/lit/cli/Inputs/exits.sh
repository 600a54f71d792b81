#!/bin/sh
# usage: exits.sh STATUS COMMAND...
# Succeeds if the command exits with exactly that status. Its messages go to standard output.
wanted=$1
shift
"$@" 2>&1
test $? = "$wanted"
