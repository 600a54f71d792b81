#!/bin/sh
# llc, but a run that has the flag $WHEN first has its input edited by the sed script $EDIT.
case " $* " in
*" $WHEN "*) sed "$EDIT" | llc "$@" ;;
*) exec llc "$@" ;;
esac
