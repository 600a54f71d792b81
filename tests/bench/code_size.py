"""Static counts in final machine code: llc's own compile, against one with gcn-opt in place of its peephole passes."""
import os
import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import llvm, loadable, print_table, run, target_flags

FIGURES = ["instructions", "slots", "bytes", "VGPRs", "scratch"]
Costs = Counter[str]


def costs_by_function(assembly: str) -> dict[str, Costs]:
    """A slot is an instruction, with 32-bit integer multiplies counted four times."""
    found = {}
    for name, code, notes in re.findall(r"-- Begin function (\S+)\n(.*?)-- End function(.*?); MemoryBound",
                                        assembly, re.S):
        noted = dict(re.findall(r"; (codeLenInByte|NumVgprs|ScratchSize)(?::| =) (\d+)", notes))
        instructions = len(re.findall(r"^\t[a-z]+_\w+", code, re.M))
        multiplies = len(re.findall(r"^\tv_(?:mul_(?:lo|hi)_[iu]32\b|mad_(?:co_)?[iu]64)", code, re.M))
        found[name] = Counter(instructions=instructions, slots=instructions + 3 * multiplies,
                              bytes=int(noted["codeLenInByte"]), VGPRs=int(noted.get("NumVgprs", 0)),
                              scratch=int(noted.get("ScratchSize", 0)))
    return found


def compile_both_ways(gcn_opt: Path, file: Path) -> list[tuple[Costs, Costs]]:
    """llc's costs and ours, for each function."""
    mir = loadable(file.read_text())
    llc = [llvm("llc"), *target_flags(file), "-x", "mir", "-o", "-"]
    theirs = costs_by_function(run(*llc, "-start-before=si-peephole-sdwa", text=mir))
    optimised = run(gcn_opt, *target_flags(file), text=mir)
    ours = costs_by_function(run(*llc, "-start-after=si-shrink-instructions", text=optimised))
    return [(theirs[name], ours[name]) for name in theirs]


def row(group: str, functions: list[tuple[Costs, Costs]]) -> list[str]:
    def saved(figure: str) -> str:
        before, after = (sum(pair[side][figure] for pair in functions) for side in (0, 1))
        return f"{100 * (before - after) / before:.2f}" if before else "-"

    longer = sum(ours["instructions"] > theirs["instructions"] for theirs, ours in functions)
    heavier = sum(ours["VGPRs"] > theirs["VGPRs"] + 8 or ours["scratch"] > theirs["scratch"]
                  for theirs, ours in functions)
    return [group, *map(saved, FIGURES), str(len(functions)), str(longer), str(heavier)]


def report(gcn_opt: Path, files: list[Path]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda file: compile_both_ways(gcn_opt, file), files))
    by_gpu: dict[str, list[tuple[Costs, Costs]]] = defaultdict(list)
    by_source: dict[str, list[tuple[Costs, Costs]]] = defaultdict(list)
    for file, functions in zip(files, results):
        by_gpu[file.parent.name] += functions
        by_source[file.name.split("-")[0]] += functions
    groups = by_gpu | by_source | {"All": [pair for functions in results for pair in functions]}
    print_table("Code size: percent saved against llc", ["Code", *FIGURES, "functions", "longer", "heavier"],
                (row(group, functions) for group, functions in groups.items()))
