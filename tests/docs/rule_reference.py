#!/usr/bin/env python3
"""Checks that docs/rules.md is what the rule table says, or with --update makes it so."""
import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "rules.md"
INTRODUCTION = """\
# Rules

Every rule of every pass, in the order in which it is tried, except that `combine` tries its [rule files](rule-files.md)
first, and lists them last. These are the names that `-explain` and `-stats` print, and
that `-disable-rule` and `-explain-rule` take. The last column marks the rules that `-as-llc` switches off, because
llc 22 lacks them, and those that run only under it.

This page is made from the rule table by `tests/docs/rule_reference.py --update`.
"""
UNPROVABLE = {
    "fold-into-setreg": "a write to a hardware register has no meaning here, and the rule changes its opcode",
}


def escape(text: str) -> str:
    return re.sub(r"([|*<\\~\[])", r"\\\1", text)


def reference(program: Path) -> str:
    listing = subprocess.run([program, "-list-rules"], check=True, capture_output=True, text=True).stdout
    page = INTRODUCTION
    for indent, name, summary, when in re.findall(r"^( *)(\S+) +(.*?)(?: \[(\w+) under -as-llc\])?$", listing, re.M):
        if indent:
            page += f"| `{name}` | {escape(summary)} | {'off' if when == 'not' else when} |\n"
        else:
            page += f"\n## {name}\n\n{escape(summary[0].upper() + summary[1:].rstrip('.'))}.\n\n"
            page += "| Rule | What it does | `-as-llc` |\n|---|---|---|\n"
    page += "\n## Proofs\n\nEvery rule has a test case that is [proved](proving.md), except:\n\n"
    return page + "".join(f"- `{name}`: {reason}.\n" for name, reason in UNPROVABLE.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--update", action="store_true")
    options = parser.parse_args()
    page = reference(options.build / "gcn-opt")
    if options.update:
        PAGE.write_text(page)
    elif PAGE.read_text() != page:
        sys.exit(f"{PAGE} is out of date; run {sys.argv[0]} --build {options.build} --update")


if __name__ == "__main__":
    main()
