"""Running LLVM's programs and ours, and printing tables."""
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONGEST_REPEATING = 5  # seconds
GFX900 = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"]
LLC_PIPELINE = "si-peephole-sdwa,si-fold-operands,dead-mi-elimination,si-shrink-instructions"


def llvm(tool: str) -> Path:
    llc = shutil.which("llc-22") or sys.exit("the benchmark needs Debian's llvm-22")
    return Path(llc).resolve().parent / tool


def run(*argv: object, text: str | None = None, cwd: Path | None = None) -> str:
    words = [str(word) for word in argv]
    done = subprocess.run(words, input=text, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"failed: {' '.join(words)}\n{done.stderr[-1000:]}")
    return done.stdout


def loadable(mir: str) -> str:
    """llc 22 prints two things that it cannot read: "mmra" operands, and in wave32 an implicit $vcc_lo."""
    mir = re.sub(r", mmra !\d+", "", mir)
    if "$vcc_lo" not in mir:
        return mir
    return re.sub(r"(implicit(?:-def)?(?: dead| killed| undef)*) \$vcc_lo\b", r"\1 $vcc", mir)


def target_flags(file: Path) -> list[str]:
    """A file of the corpus is in a folder named after its GPU."""
    return ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={file.parent.name}"]


@dataclass
class Usage:
    elapsed: float
    cpu: float
    megabytes: float


Choice = Callable[[Sequence[float]], float]


class Meter:
    """Measures commands. Each figure is chosen from several runs, as a rule their median."""

    def __init__(self, build: Path, scratch: Path, repeat: int) -> None:
        self.gcn_opt, self.scratch, self.repeat = build / "gcn-opt", scratch, repeat
        self.measure, self.library_client = scratch / "measure", scratch / "library"
        self.input, self.output = scratch / "in.mir", scratch / "out"
        # A release build has no test programs, so these two are compiled here.
        run("cc", "-O2", ROOT / "tests/bench/measure.c", "-o", self.measure)
        run("cc", "-O2", ROOT / "tests/bench/library.c", f"-I{ROOT}/include", f"-L{build}", f"-Wl,-rpath,{build}",
            "-lgcnopt", "-o", self.library_client)

    def figures(self, *argv: object, text: str | None = None, repeat: int = 0,
                choose: Choice = statistics.median) -> list[float]:
        runs: list[Iterable[float]] = []
        start = time.perf_counter()
        while len(runs) < (repeat or self.repeat) and time.perf_counter() - start < LONGEST_REPEATING:
            self.output.unlink(missing_ok=True)
            runs.append(map(float, run(*argv, text=text).split()))
        return [choose(column) for column in zip(*runs)]

    def usage(self, *argv: object, text: str | None = None, repeat: int = 0,
              choose: Choice = statistics.median) -> Usage:
        elapsed, cpu, kilobytes = self.figures(self.measure, *argv, text=text, repeat=repeat, choose=choose)
        return Usage(elapsed, cpu, kilobytes / 1024)

    def write_input(self, text: str) -> Path:
        self.input.write_text(loadable(text))
        return self.input

    def on_text(self, tool: Path, flags: list[str], text: str, repeat: int = 0,
                choose: Choice = statistics.median) -> Usage:
        """From a file to a new file."""
        return self.usage(tool, *flags, self.write_input(text), "-o", self.output, repeat=repeat, choose=choose)

    def library_usage(self, *flags: object, repeat: int = 0) -> Usage:
        return Usage(*self.figures(self.library_client, *flags, repeat=repeat))

    def steps(self, *flags: object) -> list[float]:
        """The seconds that the library spends reading, in the passes, and printing."""
        return self.figures(self.library_client, "-steps", *flags)


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, a row at a time, since each can take a while."""
    print(f"\n## {title}\n\n| {' | '.join(heads)} |\n|---|{'---:|' * (len(heads) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
