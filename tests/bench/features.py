"""Each feature through each interface, on one small module and one large one."""
from collections.abc import Iterator
from pathlib import Path

from tools import GFX900, ROOT, Meter, Usage, llvm, print_table, run

INTERFACES = ["file", "pipe", "library"]


def cell(usage: Usage) -> str:
    return " / ".join(f"{1000 * seconds:,.{int(seconds < 0.1)}f}" for seconds in (usage.elapsed, usage.cpu))


def on_mir(meter: Meter, flags: list[str], mir: str, repeat: int) -> list[str]:
    flags = [*GFX900, *flags]
    return [cell(meter.on_text(meter.gcn_opt, flags, mir, repeat)),
            cell(meter.usage(meter.gcn_opt, *flags, text=mir, repeat=repeat)),
            cell(meter.library_usage(*flags, meter.write_input(mir), repeat=repeat))]


def compiling(meter: Meter, ir: str) -> list[str]:
    """The library does not compile."""
    flags = [*GFX900, "-filetype=asm", "-x", "ir"]
    return [cell(meter.on_text(meter.gcn_opt, flags, ir)), cell(meter.usage(meter.gcn_opt, *flags, text=ir)), "-"]


def report(meter: Meter, modules: dict[str, Path]) -> None:
    """The rules are the built-in ones over again, as a user's."""
    rules = meter.scratch / "all.rules"
    rules.write_text("".join(file.read_text() for file in sorted(ROOT.glob("src/passes/*/*.rules"))))
    features: dict[str, tuple[list[str], int]] = {
        "The filter": ([], 0), "A rule file": ([f"-rules={rules}"], 0),
        "Queries": ([f"-rules={ROOT}/tests/bench/sources/queries.rules", "-stats"], 0), "`-check`": (["-check"], 0),
        "`-prove`": (["-prove"], 1), "`-reduce`": (["-reduce=shrink-to-e32"], 1)}
    irs = [run(llvm("opt"), "-S", module) for module in modules.values()]
    mirs = [run(llvm("llc"), *GFX900, "-stop-before=si-peephole-sdwa", text=ir) for ir in irs]

    def rows() -> Iterator[list[str]]:
        for feature, (flags, repeat) in features.items():
            yield [feature, *(each for mir in mirs for each in on_mir(meter, flags, mir, repeat))]
        yield ["The compile", *(each for ir in irs for each in compiling(meter, ir))]

    print_table("Each feature: milliseconds by the clock / of CPU time",
                ["Feature", *(f"{size}, {interface}" for size in modules for interface in INTERFACES)], rows())
