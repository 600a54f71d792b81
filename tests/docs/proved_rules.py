#!/usr/bin/env python3
"""Checks that each rule has a lit case that is proved, unless docs/rules.md says why it cannot."""
import argparse
import re
import subprocess
import sys
from pathlib import Path

from rule_reference import ROOT, UNPROVABLE


def counts(program: Path, flags: list[str], test: Path) -> dict[str, list[int]]:
    """The columns of -stats, by rule."""
    log = subprocess.run([program, "-stats", *flags, test, "-o", "/dev/null"], capture_output=True, text=True).stderr
    rows = re.findall(r"^  ([\w-]+)((?: +[-+]?\d+)+)$", log, re.M)
    return {name: [int(n) for n in row.split()] for name, row in rows}


def proved_among(program: Path, rules: set[str], timeout_ms: int) -> set[str]:
    left = set(rules)
    for test in sorted((ROOT / "tests" / "lit").rglob("*.mir")):
        for flags in re.findall(r"RUN: %gcn-opt-checked((?: -\S+)*) %s", test.read_text(errors="replace")):
            if left and left & counts(program, flags.split(), test).keys():
                proofs = counts(program, ["-prove", f"-prove-timeout={timeout_ms}", *flags.split()], test)
                left -= {name for name, (*_, proved, _refuted) in proofs.items() if proved}
    return rules - left


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    program = parser.parse_args().build / "gcn-opt"
    listing = subprocess.run([program, "-list-rules"], check=True, capture_output=True, text=True).stdout
    unproved = set(re.findall(r"^ +(\S+)", listing, re.M))
    unproved -= proved_among(program, unproved, timeout_ms=1000)
    unproved -= proved_among(program, unproved - UNPROVABLE.keys(), timeout_ms=60000)
    if unproved != UNPROVABLE.keys():
        sys.exit(f"never proved: {sorted(unproved)}, but the rule reference lists {sorted(UNPROVABLE)}")


if __name__ == "__main__":
    main()
