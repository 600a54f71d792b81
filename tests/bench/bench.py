#!/usr/bin/env python3
"""Measures gcn-opt beside llc 22, and prints the tables of docs/performance.md."""
import argparse
import sys
import tempfile
from pathlib import Path

import ratios
import corpus
import features
import final_code
import growth
import kernels
from tools import ROOT, Meter


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.meter = Meter(options.build.resolve(), scratch, options.repeat)
        self.corpus_folder = options.corpus or options.build / "corpus"

    def corpus_files(self) -> list[Path]:
        return corpus.files(self.corpus_folder, self.options.gpu or corpus.GPUS)

    def modules(self) -> list[Path]:
        return kernels.modules(self.options.kernels or self.options.build / "kernels", self.options.gpu or kernels.GPUS)

    def size(self) -> None:
        final_code.report(self.meter.gcn_opt, self.modules())

    def kernels(self) -> None:
        ratios.whole_commands(self.meter, "The kernels' MIR, against llc's four passes",
                              [corpus.mir_of(module) for module in self.modules()])

    def corpus(self) -> None:
        ratios.whole_commands(self.meter, "The corpus, against llc's four passes", self.corpus_files())

    def small(self) -> None:
        ratios.small_inputs(self.meter, self.options.lit)

    def steps(self) -> None:
        ratios.steps(self.meter, self.corpus_files())

    def features(self) -> None:
        corpus.files(self.corpus_folder, ["gfx900"])
        features.report(self.meter, {"Small": ROOT / "examples/luma.ll",
                                     "Large": self.corpus_folder / "gfx900/darktable-demosaic_ppg.bc"})

    def scaling(self) -> None:
        growth.shapes(self.meter, self.options.scale)

    def stream(self) -> None:
        growth.stream(self.meter)


SECTIONS = {section.__name__: section for section in (
    Benchmark.size, Benchmark.kernels, Benchmark.corpus, Benchmark.small, Benchmark.steps, Benchmark.features,
    Benchmark.scaling, Benchmark.stream)}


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
