#!/bin/sh
# usage: run-test.sh TEST
# Runs a test that -as-test wrote, under lit itself, in a suite of its own.
suite=$1.suite
rm -rf "$suite" && mkdir "$suite" && cp "$1" "$suite/test.mir" || exit
cat > "$suite/lit.cfg.py" <<'END'
import lit.formats
config.name = "as-test"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mir"]
END
lit -v "$suite"
