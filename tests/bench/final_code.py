"""The final code of whole kernels, and the time to compile it, against llc's own uninterrupted compile."""
import math
import re
import statistics
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tools import llvm, print_table

FIGURES = ["cycles", "instructions", "bytes", "VGPRs"]


@dataclass
class Kernel:
    gpu: str
    family: str
    keeps_llcs_code: bool
    ratios: dict[str, float]  # ours over llc's


def timed(*argv: object) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in argv], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"failed: {done.args}\n{done.stderr[-1000:]}")
    return time.perf_counter() - start, done.stderr


def kernels_in(module: Path, stats: str) -> list[Kernel]:
    return [Kernel(module.parent.name, module.name.split("-")[0], "keeps llc's code" in title,
                   {name: max(int(ours), 1) / max(int(theirs), 1)
                    for name, theirs, ours in re.findall(r"^  (\w+) +(\d+) +(\d+)", table, re.M)})
            for title, table in re.findall(r"^kernel (.*)\n((?: .*\n)+)", stats, re.M)]


def percent_saved(kernels: list[Kernel], figure: str) -> str:
    """Each kernel counts the same in its family, and each family the same."""
    logs = defaultdict(list)
    for kernel in kernels:
        logs[kernel.family].append(math.log(kernel.ratios.get(figure, 1)))
    return f"{100 * (1 - math.exp(statistics.fmean(map(statistics.fmean, logs.values())))):.1f}"


def report(gcn_opt: Path, modules: list[Path]) -> None:
    kernels: list[Kernel] = []
    seconds: dict[str, float] = defaultdict(float)
    for module in modules:
        flags = [f"-mcpu={module.parent.name}", module, "-o", "/dev/null"]
        seconds["llc"] += timed(llvm("llc"), *flags)[0]
        seconds["obj"] += timed(gcn_opt, *flags, "-filetype=obj")[0]
        elapsed, stats = timed(gcn_opt, *flags, "-filetype=asm", "-stats")
        seconds["asm"] += elapsed
        kernels += kernels_in(module, stats)

    def row(group: str) -> list[str]:
        members = [kernel for kernel in kernels if group in (kernel.gpu, kernel.family, "All")]
        return [group, *(percent_saved(members, figure) for figure in FIGURES), str(len(members)),
                str(sum(kernel.keeps_llcs_code for kernel in members))]

    groups = [*dict.fromkeys(k.gpu for k in kernels), *sorted({k.family for k in kernels}), "All"]
    print_table("Whole kernels: percent saved against llc", ["Kernels", *FIGURES, "how many", "that keep llc's code"],
                map(row, groups))
    print_table("Compiling them", ["Output", "Elapsed (s)", "Times llc's"],
                ([f"`{kind}`", f"{seconds[kind]:.0f}", f"{seconds[kind] / seconds['llc']:.1f}"]
                 for kind in ("asm", "obj")))
