#!/usr/bin/env python3
"""Holds the table of dialects against an older LLVM.

usage: against_older_llc.py TABLE_PROBES LLVM_BIN VERSION OLDER_LLVM_BIN [GPU[:FEATURES]]...

Whatever we call legal for the older llc it must verify, and emit as llc 22 emits the same instruction in its
own dialect.
"""
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from against_llc import Llvm, Probe, read_probes, report

# One of each set of GPUs over which the dialects differ.
GPUS = """tahiti fiji gfx906 gfx942 gfx1030 gfx1100:-real-true16 gfx1100:+real-true16 gfx1200:-real-true16""".split()


def encodings(llvm: Llvm, probes: list[Probe]) -> list[str]:
    done = llvm.emit(["-show-mc-encoding"], probes, 'INLINEASM &"; probe", 1')
    found = re.findall(r"; probe\n\s*;;#ASMEND\n\s*(.*)", done.stdout)
    if len(found) != len(probes):
        sys.exit(f"{llvm.folder}/llc cannot encode the probes for {llvm.cpu}:\n{done.stderr[:1000]}")
    return found


def is_alike(probe: Probe, line: str, other: str) -> bool:
    """The text may name a half that the bytes imply. The high half of a 16-bit literal is not read."""
    (text, _, code), (other_text, _, other_code) = line.partition("; encoding:"), other.partition("; encoding:")
    end = -len(",0x00,0x00]") if probe.variation in ("negative", "wide") else None
    return text == other_text or code[:end] == other_code[:end]


def disagreements(prober: str, folder: Path, version: str, older_folder: Path, gpu: str) -> tuple[int, list[str]]:
    llvm, older_llvm = Llvm(folder, gpu), Llvm(older_folder, gpu)
    pairs = [pair for pair in zip(read_probes(prober, llvm, version), read_probes(prober, llvm), strict=True)
             if pair[0].verdict == pair[1].verdict == "legal"]
    older_llvm.verify([older for older, _ in pairs])
    messages = [f"{gpu}: {older.text}\n    {older.refusal}" for older, _ in pairs if older.refusal]

    emitted = [pair for pair in pairs if not pair[0].refusal and not pair[0].is_pseudo()]
    olders, usuals = [older for older, _ in emitted], [usual for _, usual in emitted]
    for older, got, wanted in zip(olders, encodings(older_llvm, olders), encodings(llvm, usuals)):
        if not is_alike(older, got, wanted):
            messages.append(f"{gpu}: {older.text}\n    is  {got}\n    not {wanted}")
    return len(pairs), messages


def main() -> int:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    prober, folder, version, older_folder, *gpus = sys.argv[1:]
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda gpu: disagreements(prober, Path(folder), version, Path(older_folder), gpu),
                                gpus or GPUS))
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
