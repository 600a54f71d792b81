"""Running LLVM's programs and ours, and printing tables."""
import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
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
    return re.sub(r"(implicit(?:-def)?(?: dead| killed| undef)*) \$vcc_lo\b", r"\1 $vcc", mir)


def target_flags(file: Path) -> list[str]:
    """A file of the corpus is in a folder named after its GPU."""
    return ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={file.parent.name}"]


@dataclass
class Usage:
    seconds: float
    megabytes: float


class Meter:
    """Measures commands, each as the median of several runs."""

    def __init__(self, build: Path, scratch: Path, repeat: int) -> None:
        self.gcn_opt, self.repeat = build / "gcn-opt", repeat
        self.measure, self.library_client = scratch / "measure", scratch / "library"
        # A release build has no test programs, so these two are compiled here.
        run("cc", "-O2", ROOT / "tests/bench/measure.c", "-o", self.measure)
        run("cc", "-O2", ROOT / "tests/bench/library.c", f"-I{ROOT}/include", f"-L{build}", f"-Wl,-rpath,{build}",
            "-lgcnopt", "-o", self.library_client)

    def usage(self, *argv: object, text: str | None = None, repeat: int = 0, new_file: Path | None = None) -> Usage:
        runs = []
        for _ in range(repeat or self.repeat):
            if new_file:
                new_file.unlink(missing_ok=True)
            runs.append(run(self.measure, *argv, text=text).split())
        return Usage(statistics.median(float(seconds) for seconds, _ in runs),
                     statistics.median(int(kilobytes) for _, kilobytes in runs) / 1024)

    def library_usage(self, file: Path, passes: str) -> Usage:
        runs = [run(self.library_client, file.parent.name, passes, file) for _ in range(self.repeat)]
        return Usage(statistics.median(map(float, runs)), 0)


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, a row at a time, since each can take a while."""
    print(f"\n## {title}\n\n| {' | '.join(heads)} |\n|---|{'---:|' * (len(heads) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
