"""The filter's time and memory, beside those of llc's four peephole passes on the same MIR."""
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import stress
from tools import GFX900, LLC_PIPELINE, Meter, Usage, llvm, print_table, target_flags

FOUR_PASSES = [f"-run-pass={LLC_PIPELINE}"]
HEADS = ["Work", "Times as fast, by the clock", "In CPU time", "On the worst file", "CPU (ms)", "Peak (MB)"]
LARGE_FILE = 10 ** 6

# What llc's -time-passes calls them.
LLC_NAMES = dict(zip(LLC_PIPELINE.split(","), ["SI Peephole SDWA", "SI Fold Operands",
                                               "Remove dead machine instructions", "SI Shrink Instructions"]))


def row(work: str, ours: list[Usage], theirs: list[Usage], by_the_clock: list[bool]) -> list[str]:
    our_clock, their_clock = (sum(usage.elapsed for usage, counts in zip(side, by_the_clock) if counts)
                              for side in (ours, theirs))
    our_cpu, their_cpu = (sum(usage.cpu for usage in side) for side in (ours, theirs))
    worst = min(b.cpu / a.cpu for a, b in zip(ours, theirs))
    ratios = ["-" if ours is theirs else f"{x:.1f}" for x in (their_clock / our_clock, their_cpu / our_cpu, worst)]
    return [work, *ratios, f"{1000 * our_cpu:,.1f}", f"{max(usage.megabytes for usage in ours):.1f}"]


def whole_commands(meter: Meter, title: str, files: list[Path]) -> None:
    """All commands run on one file before any on the next, so that a busy spell slows both sides. Work that takes
    seconds is steady enough to be run once."""
    works: dict[str, tuple[Path, list[str], int]] = {
        "llc itself": (llvm("llc"), FOUR_PASSES, 1),
        "llc's four passes": (meter.gcn_opt, FOUR_PASSES, 0),
        "Those four, with `-j 1`": (meter.gcn_opt, [*FOUR_PASSES, "-j1"], 0),
        "The default pipeline": (meter.gcn_opt, [], 0),
        "`-explain`": (meter.gcn_opt, ["-explain"], 0),
        "`-check`": (meter.gcn_opt, ["-check"], 1)}
    usages: dict[str, list[Usage]] = defaultdict(list)
    for file in files:
        for work, (tool, flags, repeat) in works.items():
            usages[work].append(meter.on_text(tool, [*target_flags(file), *flags], file.read_text(), repeat))
    are_large = [file.stat().st_size > LARGE_FILE for file in files]
    print_table(title, HEADS, (row(work, usages[work], usages["llc itself"], are_large) for work in works))


def lit_runs(meter: Meter, suite: Path) -> Iterator[tuple[Usage, Usage]]:
    """Each RUN line of the suite that has only LLVM's passes, on a file that llc accepts."""
    for file in sorted(suite.rglob("*.mir")):
        mir = file.read_text(errors="replace")
        for line in re.findall(r"RUN:.*-run-pass[= ](?:si-|dead-mi).*", mir):
            flags = [f"-{name}={value}" for name, value in re.findall(r" --?(mcpu|mattr|run-pass)[= ](\S+)", line)]
            try:
                theirs = meter.on_text(llvm("llc"), ["-mtriple=amdgcn", *flags], mir, 1)
                yield meter.on_text(meter.gcn_opt, ["-mtriple=amdgcn", "-as-llc", *flags], mir), theirs
            except RuntimeError:
                continue


def small_inputs(meter: Meter, suite: Path) -> None:
    def tiny(tool: Path, flags: list[str]) -> list[Usage]:
        return [meter.on_text(tool, [*GFX900, *flags], stress.uses(1), 20 * meter.repeat)]

    llc, runs = tiny(llvm("llc"), FOUR_PASSES), list(lit_runs(meter, suite))
    print_table("Small inputs, against llc's four passes", HEADS, [
        row("Four instructions, the four passes", tiny(meter.gcn_opt, FOUR_PASSES), llc, [True]),
        row("Four instructions, the default pipeline", tiny(meter.gcn_opt, []), llc, [True]),
        row(f"A lit suite, {len(runs)} RUN lines", [ours for ours, _ in runs], [theirs for _, theirs in runs],
            [True] * len(runs))])


def llc_steps(meter: Meter, file: Path) -> dict[str, float]:
    """By its own timers, which leave out the analyses that a pass needs."""
    report = subprocess.run([llvm("llc"), *target_flags(file), *FOUR_PASSES, "-time-passes",
                             meter.write_input(file.read_text()), "-o", "/dev/null"],
                            capture_output=True, text=True, check=True).stderr
    seconds = {name: float(time) for time, name in re.findall(r"([\d.]+) \( *[\d.]+%\)  (\w.*)$", report, re.M)}
    return {f"`{ours}`": seconds[name] for ours, name in LLC_NAMES.items()} | {"Printing": seconds["MIR Printing Pass"]}


def our_steps(meter: Meter, file: Path) -> dict[str, float]:
    """A pass takes what it adds to those before it."""
    steps, before, names = {}, 0.0, list(LLC_NAMES)
    for count, name in enumerate(names, 1):
        reading, passes, printing = meter.steps(*target_flags(file), f"-run-pass={','.join(names[:count])}", file)
        steps[f"`{name}`"], before = passes - before, passes
    default = meter.steps(*target_flags(file), file)[1]
    return {"Reading": reading, **steps, "The default pipeline's passes": default, "Printing": printing}


def steps(meter: Meter, files: list[Path]) -> None:
    ours: dict[str, float] = defaultdict(float)
    theirs: dict[str, float] = defaultdict(float)
    for file in files:
        for totals, times in (ours, our_steps(meter, file)), (theirs, llc_steps(meter, file)):
            for step, seconds in times.items():
                totals[step] += seconds
    heads = ["Step", "gcn-opt (ms)", "llc (ms)", "Times as fast"]
    print_table("Each step alone, on the corpus and one thread", heads, (
        [step, f"{1000 * seconds:.1f}",
         *([f"{1000 * theirs[step]:.0f}", f"{theirs[step] / seconds:.1f}"] if step in theirs else ["-", "-"])]
        for step, seconds in ours.items()))
