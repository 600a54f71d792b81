"""How time and memory grow with the input."""
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence

import stress
from tools import GFX900, Meter, Usage, print_table

GROWTH = 10
LONGEST_ROUNDS = 30  # seconds


def last(values: Sequence[float]) -> float:
    return values[-1]


def rounds(meter: Meter, flags: list[str], small: str, large: str) -> Iterator[tuple[Usage, Usage]]:
    """A host's speed drifts, so the sizes take turns. The large one runs twice, since a virtual machine's
    host may have to back its memory the first time."""
    start = time.perf_counter()
    for _ in range(meter.repeat):
        yield meter.on_text(meter.gcn_opt, flags, small, GROWTH), meter.on_text(meter.gcn_opt, flags, large, 2, last)
        if time.perf_counter() - start > LONGEST_ROUNDS:
            break


def cell(pairs: list[tuple[float, float]]) -> str:
    growth = statistics.median(large / small for small, large in pairs)
    return f"{statistics.median(large for _, large in pairs):.0f} ({growth:.1f})"


def rows(meter: Meter, scale: int) -> Iterator[list[str]]:
    for shape, summary in stress.SHAPES.values():
        texts, cells = [shape(n) for n in (scale, GROWTH * scale)], [summary]
        for flags in GFX900, [*GFX900, "-check"]:
            usages = list(rounds(meter, flags, *texts))
            cells += [cell([(1000 * small.cpu, 1000 * large.cpu) for small, large in usages]),
                      cell([(small.megabytes, large.megabytes) for small, large in usages])]
        yield cells


def shapes(meter: Meter, scale: int) -> None:
    print_table(f"The default pipeline at N = {GROWTH * scale:,}, and (its growth from a tenth of that)",
                ["Shape", "CPU (ms)", "Peak (MB)", "With `-check`: CPU (ms)", "Peak (MB)"], rows(meter, scale))


def stream(meter: Meter) -> None:
    argv = [str(meter.measure), str(meter.gcn_opt), *GFX900]
    thousand, sent, count = stress.functions(1000).encode(), 0, 0
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        while child.stdin and sent < 10 ** 9:
            sent += child.stdin.write(thousand.replace(b"name: f", b"name: f%d_" % count))
            count += 1000
        elapsed, cpu, kilobytes = map(float, child.communicate()[0].split())
    print_table("A stream of small functions", ["Input", "By the clock (s)", "CPU (s)", "Peak (MB)"],
                [[f"1 GB, {count:,} functions", f"{elapsed:.1f}", f"{cpu:.1f}", f"{kilobytes / 1024:.1f}"]])
