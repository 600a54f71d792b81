#!/bin/sh
# An llc that never ends. It adds its process id to the file $PIDS.
echo $$ >> "$PIDS"
exec sleep 600
