#!/usr/bin/env python3
"""stress.py SHAPE N: prints valid gfx900 MIR that is N long in one dimension."""
import sys
from collections.abc import Callable


class Function:
    """Collects the text of one machine function, and hands out registers."""

    def __init__(self, name: str = "f") -> None:
        self.lines = ["---", f"name: {name}", "tracksRegLiveness: true", "body: |"]
        self.count = 0
        self.block(0)
        self.emit("liveins: $vgpr0, $vgpr1, $sgpr0")
        self.value = self.define("COPY $vgpr0")  # the running result

    def block(self, number: int) -> None:
        self.lines.append(f"  bb.{number}:")

    def emit(self, text: str) -> None:
        self.lines.append(f"    {text}")

    def define(self, text: str, register_class: str = "vgpr_32") -> str:
        self.count += 1
        self.emit(f"%{self.count - 1}:{register_class} = {text}")
        return f"%{self.count - 1}"

    def valu(self, text: str) -> str:
        return self.define(f"{text}, implicit $exec")

    def add(self, term: str) -> None:
        self.value = self.valu(f"V_ADD_U32_e64 {term}, {self.value}, 0")

    def xor(self, term: str, encoding: str = "e64") -> None:
        self.value = self.valu(f"V_XOR_B32_{encoding} {term}, {self.value}")

    def branch(self, condition: str, target: int) -> None:
        self.emit(f"S_CMP_EQ_U32 {condition}, 0, implicit-def $scc")
        self.emit(f"S_CBRANCH_SCC1 %bb.{target}, implicit $scc")

    def high_word(self) -> str:
        return self.valu(f"V_LSHRREV_B32_e64 16, {self.value}")

    def group(self) -> None:
        """Four instructions, with work for SDWA, folding and shrinking."""
        constant = self.valu("V_MOV_B32_e32 7")
        self.add(self.high_word())
        self.xor(constant)

    def text(self) -> str:
        return "\n".join([*self.lines, f"    S_ENDPGM 0, implicit {self.value}", "...\n"])


def block(n: int, name: str = "f") -> str:
    f = Function(name)
    for _ in range(n):
        f.group()
    return f.text()


def uses(n: int, value: int = 7, encoding: str = "e64") -> str:
    f = Function()
    constant = f.valu(f"V_MOV_B32_e32 {value}")
    for _ in range(n):
        f.xor(constant, encoding)
    return f.text()


def mask(n: int) -> str:
    f = Function()
    low_word = f.define("S_MOV_B32 65535", "sreg_32")
    for _ in range(n):
        f.add(f.valu(f"V_AND_B32_e64 {low_word}, {f.value}"))
    return f.text()


def fanout(n: int) -> str:
    f = Function()
    high = f.high_word()
    for _ in range(n):
        f.add(high)
    return f.text()


def fanout_with_constants(n: int) -> str:
    f = Function()
    high = f.high_word()
    for i in range(n):
        f.xor(f.valu(f"V_MUL_U32_U24_e64 {high}, {i % 64}, 0"))
    return f.text()


def twins(n: int) -> str:
    f = Function()
    first = f.value
    for _ in range(n):
        f.xor("killed " + f.valu(f"V_NOT_B32_e32 {first}"))
    return f.text()


def functions(n: int) -> str:
    return "".join(block(1, f"f{i}") for i in range(n))


def module(n: int) -> str:
    return "--- |\n" + "".join(f"  define void @f{i}() {{ ret void }}\n" for i in range(n)) + "...\n" + functions(n)


def blocks(n: int) -> str:
    f = Function()
    for i in range(n):
        f.block(i + 1)
        f.group()
    return f.text()


def diamonds(n: int) -> str:
    f = Function()
    condition = f.define("COPY $sgpr0", "sreg_32")
    for head in range(0, 2 * n, 2):
        f.branch(condition, head + 2)
        skipped = f.value
        f.block(head + 1)
        f.group()
        f.block(head + 2)
        f.value = f.define(f"PHI {skipped}, %bb.{head}, {f.value}, %bb.{head + 1}")
    return f.text()


def arms(n: int) -> str:
    f = Function()
    f.branch(f.define("COPY $sgpr0", "sreg_32"), n + 1)
    for i in range(2 * n):
        f.block(i + 1)
        f.emit("S_NOP 0, implicit " + f.define(f"S_MOV_B32 {1000 + i % n}", "sreg_32"))
        if i == n - 1:
            f.emit("S_ENDPGM 0")
    return f.text()


def switch(n: int) -> str:
    f = Function()
    condition = f.define("COPY $sgpr0", "sreg_32")
    cases, inputs = n // 4, []
    for case in range(1, cases + 1):
        f.block(case)
        inputs.append(f"{f.valu(f'V_MOV_B32_e32 {case}')}, %bb.{case}")
        f.branch(condition, cases + 1)
    f.block(cases + 1)
    f.value = f.define("PHI " + ", ".join(inputs))
    return f.text()


def nested_branches(n: int) -> str:
    f = Function()
    condition, skipped = f.define("COPY $sgpr0", "sreg_32"), []
    for depth in range(n):
        skipped.append(f.value)
        f.branch(condition, 2 * n - depth)
        f.block(depth + 1)
        f.xor("1")
    for depth in reversed(range(n)):
        f.block(2 * n - depth)
        f.value = f.define(f"PHI {skipped[depth]}, %bb.{depth}, {f.value}, %bb.{2 * n - depth - 1}")
    return f.text()


def nested_loops(n: int) -> str:
    f = Function()
    condition = f.define("COPY $sgpr0", "sreg_32")
    for header in range(1, n + 1):
        f.block(header)
        f.group()
    for header in range(n, 0, -1):
        f.block(2 * n + 1 - header)
        f.branch(condition, header)
    f.block(2 * n + 1)
    return f.text()


def ladder(n: int) -> str:
    f = Function()
    condition = f.define("COPY $sgpr0", "sreg_32")
    f.branch(condition, n + 1)
    for i in range(2 * n):
        f.block(i + 1)
        f.branch(condition, 2 * n + 1 + i % n)
        if i % n == n - 1:
            f.emit(f"S_BRANCH %bb.{3 * n + 1}")
    for rung in range(n):
        f.block(2 * n + 1 + rung)
        f.emit("S_ENDPGM 0")
    f.block(3 * n + 1)
    return f.text()


def irreducible(n: int) -> str:
    f = Function()
    condition, first = f.define("COPY $sgpr0", "sreg_32"), f.value
    for i in range(n):
        f.block(i + 1)
        f.value = first
        f.group()
        f.emit(f"S_NOP 0, implicit {f.value}")
        f.branch(condition, 7919 * i % n + 1)
    f.block(n + 1)
    return f.text()


def wide(n: int) -> str:
    f = Function()
    f.emit("S_NOP 0" + "".join(f", implicit {f.high_word()}" for _ in range(n // 2)))
    return f.text()


def debug_run(n: int) -> str:
    f = Function()
    copy = f.valu(f"V_MOV_B32_e32 {f.value}")
    for line in ("$sgpr5 = S_MOV_B32 1", f"DBG_VALUE {f.value}, $noreg"):
        for _ in range(n):
            f.emit(line)
    for _ in range(n):
        f.xor(copy)
    return f.text()


def tuples(n: int) -> str:
    f = Function()
    whole = f.define("REG_SEQUENCE " + ", ".join(f"{f.value}, %subreg.sub{i}" for i in range(3)), "vreg_96")
    f.block(1)
    for phi in [f.define(f"PHI {whole}, %bb.0", "vreg_96") for _ in range(n)]:
        f.xor(f"{phi}.sub1")
    return f.text()


def copies(n: int, register_class: str = "vgpr_32", use_each: bool = False) -> str:
    f = Function()
    link = f.valu("V_MOV_B32_e32 7") if register_class == "vgpr_32" else f.define("S_MOV_B32 7", register_class)
    for _ in range(n):
        link = f.define(f"COPY {link}", register_class)
        if use_each:
            f.xor(link)
    f.add(f.high_word())
    f.xor(link)
    return f.text()


def swaps(n: int) -> str:
    moves = "".join(f"    $vgpr{to} = V_MOV_B32_e32 $vgpr{source}, implicit $exec\n"
                    for to, source in ((2, 0), (0, 1), (1, 2)))
    return ("---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $vgpr0, $vgpr1\n"
            f"{moves * n}    S_ENDPGM 0, implicit $vgpr0\n...\n")


SHAPES: dict[str, tuple[Callable[[int], str], str]] = {
    "block": (block, "One block of N groups of four instructions"),
    "uses": (uses, "An inline constant with N users"),
    "literal": (lambda n: uses(n, 123456, "e32"), "A literal with N users"),
    "mask": (mask, "One mask for N extracts"),
    "fanout": (fanout, "One extract with N users"),
    "constants": (fanout_with_constants, "The same, each user with a constant"),
    "twins": (twins, "One value computed N times"),
    "functions": (functions, "N small functions"),
    "module": (module, "N small functions and their IR module"),
    "blocks": (blocks, "N blocks in a line"),
    "diamonds": (diamonds, "N branches, each with a PHI"),
    "arms": (arms, "Two arms of N blocks, with the same constants"),
    "switch": (switch, "One PHI of N/4 inputs"),
    "nested-branches": (nested_branches, "N branches, each inside the last"),
    "nested-loops": (nested_loops, "N loops, each inside the last"),
    "ladder": (ladder, "Two arms of N blocks that meet at every step"),
    "irreducible": (irreducible, "N blocks, each with a branch to a far one"),
    "wide": (wide, "One instruction that reads N/2 extracts"),
    "debug": (debug_run, "N debug instructions between defs and their users"),
    "tuples": (tuples, "N PHIs of a tuple in one block"),
    "copies": (copies, "A chain of N vector copies"),
    "scalar-copies": (lambda n: copies(n, "sreg_32"), "A chain of N scalar copies"),
    "used-copies": (lambda n: copies(n, use_each=True), "A chain of N copies, each one used"),
    "swaps": (swaps, "N swaps after register allocation"),
}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES or not sys.argv[2].isdigit():
        sys.exit("\n".join([__doc__, *(f"  {name:17}{summary}" for name, (_, summary) in SHAPES.items())]))
    sys.stdout.write(SHAPES[sys.argv[1]][0](int(sys.argv[2])))
