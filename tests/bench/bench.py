#!/usr/bin/env python3
"""Measures gcn-opt beside llc 22, and prints the tables of docs/performance.md."""
import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import corpus
import final_code
import kernels
import stress
from tools import LLC_PIPELINE, ROOT, Meter, Usage, llvm, loadable, print_table, target_flags

GFX900 = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"]
COMPARISON_HEADS = ["Work", "gcn-opt (ms)", "llc (ms)", "Times as fast", "On the worst file", "Peak (MB)",
                    "llc's peak (MB)", "Largest share of llc's"]


def comparison(work: str, ours: list[Usage], theirs: list[Usage]) -> list[str]:
    """A row for the same files done both ways."""
    our_time, their_time = (sum(usage.seconds for usage in side) for side in (ours, theirs))
    worst = min(b.seconds / a.seconds for a, b in zip(ours, theirs))
    share = max(a.megabytes / b.megabytes for a, b in zip(ours, theirs))
    our_peak, their_peak = (max(usage.megabytes for usage in side) for side in (ours, theirs))
    memory = [f"{our_peak:.1f}", f"{their_peak:.0f}", f"{share:.0%}"] if our_peak else ["-"] * 3
    return [work, f"{1000 * our_time:.1f}", f"{1000 * their_time:.0f}", f"{their_time / our_time:.1f}",
            f"{worst:.1f}", *memory]


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.meter = Meter(options.build.resolve(), scratch, options.repeat)
        self.corpus = corpus.Corpus(options.corpus or options.build / "corpus", options.gpu or corpus.GPUS)
        self.input, self.output = scratch / "in.mir", scratch / "out.mir"

    def file_to_file(self, tool: Path, flags: list[str], mir: str, repeat: int = 0) -> Usage:
        self.input.write_text(loadable(mir))
        return self.meter.usage(tool, *flags, self.input, "-o", self.output, repeat=repeat, new_file=self.output)

    def on_corpus(self, tool: Path, passes: str, flags: list[str]) -> list[Usage]:
        return [self.file_to_file(tool, [*target_flags(file), *flags], file.read_text())
                for file in self.corpus.files(passes)]

    @cache
    def llc_on_corpus(self, passes: str) -> list[Usage]:
        return self.on_corpus(llvm("llc"), passes, [f"-run-pass={passes}"])

    def same_passes(self, work: str, passes: str) -> list[str]:
        ours = self.on_corpus(self.meter.gcn_opt, passes, [f"-run-pass={passes}"])
        return comparison(work, ours, self.llc_on_corpus(passes))

    def speed_rows(self) -> Iterator[list[str]]:
        files, llc = self.corpus.files(LLC_PIPELINE), self.llc_on_corpus(LLC_PIPELINE)
        yield self.same_passes("llc's four passes", LLC_PIPELINE)
        command = [self.meter.gcn_opt, f"-run-pass={LLC_PIPELINE}"]
        yield comparison("The same, replacing the output file", [
            self.meter.usage(*command, *target_flags(file), file, "-o", self.output) for file in files], llc)
        yield comparison("The same, from a pipe", [
            self.meter.usage(*command, *target_flags(file), text=file.read_text()) for file in files], llc)
        yield comparison("The same, in memory through the library", [
            self.meter.library_usage(file, LLC_PIPELINE) for file in files], llc)
        yield comparison("The default pipeline", self.on_corpus(self.meter.gcn_opt, LLC_PIPELINE, []), llc)
        yield comparison("A plain copy, by `dd`", [
            self.meter.usage("dd", "bs=64k", f"if={file}", f"of={self.output}", new_file=self.output)
            for file in files], llc)

    def speed(self) -> None:
        print_table("The corpus, against llc's four passes", COMPARISON_HEADS, self.speed_rows())

    def passes(self) -> None:
        print_table("One pass at a time", COMPARISON_HEADS,
                    (self.same_passes(f"`{name}`", name) for name in ["none", *LLC_PIPELINE.split(",")]))

    def reports(self) -> None:
        print_table("The default pipeline with a report, against llc's four passes", COMPARISON_HEADS, (
            comparison(f"`{flag}`", self.on_corpus(self.meter.gcn_opt, LLC_PIPELINE, [flag]),
                       self.llc_on_corpus(LLC_PIPELINE)) for flag in ["-explain", "-dot", "-check"]))

    def lit_runs(self) -> Iterator[tuple[Usage, Usage]]:
        """Each RUN line of the suite that has only LLVM's passes, on a file that llc accepts."""
        for file in sorted(self.options.lit.rglob("*.mir")):
            mir = file.read_text(errors="replace")
            for line in re.findall(r"RUN:.*-run-pass[= ](?:si-|dead-mi).*", mir):
                flags = [f"-{name}={value}" for name, value in re.findall(r" --?(mcpu|mattr|run-pass)[= ](\S+)", line)]
                try:
                    theirs = self.file_to_file(llvm("llc"), ["-mtriple=amdgcn", *flags], mir)
                    yield self.file_to_file(self.meter.gcn_opt, ["-mtriple=amdgcn", "-as-llc", *flags], mir), theirs
                except RuntimeError:
                    continue

    def small(self) -> None:
        flags = [*GFX900, f"-run-pass={LLC_PIPELINE}"]
        tiny = [[self.file_to_file(tool, flags, stress.uses(1), 20 * self.options.repeat)]
                for tool in (self.meter.gcn_opt, llvm("llc"))]
        runs = list(self.lit_runs())
        print_table("Small inputs", COMPARISON_HEADS, [
            comparison("Four instructions", *tiny),
            comparison(f"A lit suite, {len(runs)} RUN lines", [ours for ours, _ in runs], [llc for _, llc in runs])])

    def scaling_rows(self) -> Iterator[list[str]]:
        for shape, summary in stress.SHAPES.values():
            small, large = (self.file_to_file(self.meter.gcn_opt, GFX900, shape(n))
                            for n in (self.options.scale, 10 * self.options.scale))
            yield [summary, f"{1000 * large.seconds:.0f}", f"{large.seconds / small.seconds:.1f}",
                   f"{large.megabytes:.1f}", f"{large.megabytes / small.megabytes:.1f}"]

    def scaling(self) -> None:
        print_table(f"The default pipeline at N = {10 * self.options.scale:,}, and its growth from a tenth of that",
                    ["Shape", "Time (ms)", "Growth", "Peak (MB)", "Growth"], self.scaling_rows())

    def stream(self) -> None:
        argv = [str(self.meter.measure), str(self.meter.gcn_opt), *GFX900]
        thousand, sent, count = stress.functions(1000).encode(), 0, 0
        with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            while child.stdin and sent < 10 ** 9:
                sent += child.stdin.write(thousand.replace(b"name: f", b"name: f%d_" % count))
                count += 1000
            seconds, kilobytes = child.communicate()[0].split()
        print_table("A stream of small functions", ["Input", "Time (s)", "Peak (MB)"],
                    [[f"1 GB, {count:,} functions", f"{float(seconds):.1f}", f"{int(kilobytes) / 1024:.1f}"]])

    def size(self) -> None:
        folder = self.options.kernels or self.options.build / "kernels"
        final_code.report(self.meter.gcn_opt, kernels.modules(folder, self.options.gpu or kernels.GPUS))


SECTIONS = {section.__name__: section for section in (
    Benchmark.size, Benchmark.speed, Benchmark.passes, Benchmark.reports, Benchmark.small, Benchmark.scaling,
    Benchmark.stream)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a release build (default: build)")
    parser.add_argument("--corpus", type=Path, help="where the corpus is, or is to be built (default: BUILD/corpus)")
    parser.add_argument("--kernels", type=Path, help="the same for the whole kernels (default: BUILD/kernels)")
    parser.add_argument("--gpu", action="append", help="only this GPU; it may be given several times")
    parser.add_argument("--lit", type=Path, default=ROOT / "tests/lit", help="the lit suite to time (default: ours)")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each command, for the median (default: 3)")
    parser.add_argument("--scale", type=int, default=10_000, help="the smaller N of each shape (default: 10000)")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    if not (options.build / "gcn-opt").exists():
        parser.error(f"there is no gcn-opt in {options.build}: build it, or give --build")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        try:
            for name in options.sections or SECTIONS:
                SECTIONS[name](benchmark)
        except RuntimeError as error:
            print(error, file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
