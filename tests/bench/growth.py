"""How time and memory grow with the input."""
import subprocess
from collections.abc import Iterator

import stress
from tools import GFX900, Meter, print_table


def rows(meter: Meter, scale: int) -> Iterator[list[str]]:
    for shape, summary in stress.SHAPES.values():
        texts, cells = [shape(n) for n in (scale, 10 * scale)], [summary]
        for flags in GFX900, [*GFX900, "-check"]:
            small, large = (meter.on_text(meter.gcn_opt, flags, text, choose=min) for text in texts)
            cells += [f"{1000 * large.cpu:.0f} ({large.cpu / small.cpu:.1f})",
                      f"{large.megabytes:.0f} ({large.megabytes / small.megabytes:.1f})"]
        yield cells


def shapes(meter: Meter, scale: int) -> None:
    print_table(f"The default pipeline at N = {10 * scale:,}, and (its growth from a tenth of that)",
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
