#!/usr/bin/env python3
"""Holds the operation table and the legality check against LLVM.

usage: against_llc.py TABLE_PROBES LLVM_BIN [GPU[:FEATURES]]...

LLVM accepts an instruction if llc verifies it, has an encoding for it, and prints assembly that llvm-mc takes for the
same GPU. The last step matters: llc emits any opcode of the GPU's family, even one that this GPU lacks.

What we call legal LLVM must accept, and what LLVM accepts we must not call illegal, DIFFERENCES aside.
"""
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

# One of each set of GPUs that have the same instructions.
GPUS = """tahiti hawaii fiji gfx900 gfx904 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1012 gfx1030
gfx1030:+wavefrontsize64 gfx1100 gfx1100:-real-true16 gfx1150 gfx1200 gfx1200:+real-true16
gfx1250 gfx1250:+real-true16 gfx1251""".split()

# Where we refuse what LLVM accepts: patterns for "GPU VARIATION INSTRUCTION", each under its reason.
DIFFERENCES = [
    # The verifier judges a pseudo loosely, and we judge what it will become.
    r" literals .*(_PSEUDO|_term)",
    r" plain .*(S_MUL_\w+_PSEUDO|S_AND_SAVEEXEC_B32_term)",
    # llc emits this gfx9 opcode for gfx8 so long as its op_sel is unused.
    r"fiji plain .*V_ALIGN\w+_opsel_e64",
    # With true16 off, llvm-mc refuses 16-bit registers everywhere but here.
    r"(gfx12..|-real-true16) plain V_CMP_\w+_t16_e32",
]

# Where LLVM cannot read its own assembly: it prints VCC between the bars of the last source.
MISPRINTED = r"gfx12\S* abs .*V_CNDMASK_B32_dpp"


@dataclass
class Probe:
    variation: str
    verdict: str
    text: str
    refusal: str = ""  # why LLVM does not accept it

    def is_pseudo(self) -> bool:
        """It becomes other instructions before it is emitted, so only the verifier can judge it."""
        return bool(re.search(r"_PSEUDO|_term", self.text))


class Llvm:
    def __init__(self, folder: Path, gpu: str) -> None:
        self.folder = folder
        self.cpu, _, self.features = gpu.partition(":")

    def run(self, tool: str, flags: list[str], text: str) -> subprocess.CompletedProcess[str]:
        argv = [str(self.folder / tool), f"-mcpu={self.cpu}", f"-mattr={self.features}", *flags]
        return subprocess.run(argv, input=text, capture_output=True, text=True,
                              env={"LLVM_DISABLE_SYMBOLIZATION": "1"})

    def llc(self, flags: list[str], lines: list[str]) -> subprocess.CompletedProcess[str]:
        mir = "---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines) + "...\n"
        return self.run("llc", ["-mtriple=amdgcn", "-x", "mir", "-o", "-", *flags], mir)

    def emit(self, flags: list[str], probes: list[Probe], marker: str) -> subprocess.CompletedProcess[str]:
        lines = [line for probe in probes for line in (marker, probe.text)]
        return self.llc(["-start-after=stack-frame-layout", *flags], lines)

    def verify(self, probes: list[Probe]) -> None:
        """The verifier reports every fault of a function before it gives up. Terminators go last."""
        probes = sorted(probes, key=lambda probe: "_term" in probe.text)
        done = self.llc(["-run-pass=none"], [f"{p.text}, debug-instr-number {i + 1}" for i, p in enumerate(probes)])
        faults = re.findall(r"Bad machine code: (.*) \*\*\*\n.*\n.*\n- instruction: .*debug-instr-number (\d+)",
                            done.stderr)
        if done.returncode and not faults:
            sys.exit(f"llc cannot read the probes for {self.cpu}:\n{done.stderr[:1000]}")
        for reason, number in faults:
            probes[int(number) - 1].refusal = reason or "no reason given"

    def encode(self, probes: list[Probe]) -> None:
        """Printing an instruction with no encoding crashes llc, but with no output it only complains, giving the
        opcode's number. Before each probe goes an opcode that this GPU lacks, to show which complaint is whose."""
        marker = ("V_CMPS_F_F32_e32 0, $vgpr0, implicit-def $vcc" if self.cpu.startswith("gfx125")
                  else "$vgpr0 = V_CVT_F32_FP8_gfx1250_e32 0") + ", implicit $mode, implicit $exec"
        done = self.emit(["-filetype=null"], probes, marker)
        complaints = re.findall(r"target-specific version: (\d+)", done.stderr)
        markers_seen = 0
        for opcode in complaints:
            if opcode == complaints[0]:
                markers_seen += 1
            else:
                probes[markers_seen - 1].refusal = "no encoding"

    def assemble(self, probes: list[Probe]) -> None:
        done = self.emit([], probes, 'INLINEASM &"; probe", 1')
        found = re.findall(r"; probe\n\s*;;#ASMEND\n\s*(.*)", done.stdout)
        if len(found) != len(probes):
            sys.exit(f"llc cannot print the probes for {self.cpu}:\n{done.stderr[:1000]}")
        for probe, line in zip(probes, found):
            if not re.match(r"[sv]_\w+", line):
                probe.refusal = "nothing is printed"
        errors = self.run("llvm-mc", ["-triple=amdgcn", "-filetype=null"], "\n".join(found)).stderr
        for line, reason in re.findall(r"<stdin>:(\d+):\d+: error: (.*)", errors):
            probes[int(line) - 1].refusal = f"{reason}: {found[int(line) - 1]}"


def read_probes(prober: str, llvm: Llvm, version: str = "22") -> list[Probe]:
    printed = subprocess.run([prober, llvm.cpu, llvm.features, version], stdout=subprocess.PIPE, text=True,
                             check=True).stdout
    printed = re.sub(r"(implicit\S* \$(?:vcc|exec))_lo", r"\1", printed)  # llc reads only the whole register there
    return [Probe(*line.split("\t")) for line in printed.splitlines()]


def disagreements(prober: str, folder: Path, gpu: str) -> tuple[int, list[str]]:
    llvm = Llvm(folder, gpu)
    probes = read_probes(prober, llvm)
    llvm.verify(probes)
    for step in (llvm.encode, llvm.assemble):
        step([probe for probe in probes if not probe.refusal and not probe.is_pseudo()])

    def differs(probe: Probe) -> bool:
        description = f"{gpu} {probe.variation} {probe.text}"
        if probe.refusal:
            return probe.verdict == "legal" and not re.search(MISPRINTED, description)
        return probe.verdict == "illegal" and not any(re.search(pattern, description) for pattern in DIFFERENCES)

    return len(probes), [f"{gpu}: {probe.variation} {probe.text}\n    {probe.verdict} to us; LLVM: "
                         f"{probe.refusal or 'accepted'}" for probe in probes if differs(probe)]


def report(results: list[tuple[int, list[str]]]) -> int:
    messages = [message for _, found in results for message in found]
    print(*messages, f"{len(messages)} disagreements in {sum(count for count, _ in results)} instructions", sep="\n")
    return int(bool(messages))


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    gpus = sys.argv[3:] or GPUS
    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(lambda gpu: disagreements(sys.argv[1], Path(sys.argv[2]), gpu), gpus))
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
