"""The lit suite. To run part of it against build/gcn-opt:

    /usr/lib/llvm-22/bin/lit -v tests/lit/si-fold-operands

--param build=DIR names another build, and --param llvm=DIR other LLVM tools.
"""
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lit.formats  # type: ignore

if TYPE_CHECKING:  # lit runs this file with these two defined
    config: Any = None
    lit_config: Any = None

root = Path(__file__).resolve().parents[2]
build = Path(lit_config.params.get("build", root / "build")).resolve()
llvm = lit_config.params.get("llvm", "/usr/lib/llvm-22/bin")
if not (build / "gcn-opt").exists():
    lit_config.fatal(f"there is no gcn-opt in {build}; build it, or give --param build=DIR")

config.name = "gcn-opt"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mir", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(root / "tests" / "lit")
config.test_exec_root = str(build / "tests" / "lit")
config.environment["PATH"] = os.pathsep.join([str(build), llvm, config.environment["PATH"]])

config.substitutions += [
    ("%gcn-opt-checked", f"sh {root}/tests/lit/Inputs/checked.sh %s"),
    ("%exits", f"sh {root}/tests/lit/cli/Inputs/exits.sh"),
    ("%root", str(root)),
    ("%build", str(build)),
]

for tool, where in {"llc": llvm, "opt": llvm, "clang": llvm, "llvm-mca": llvm, "dot": None, "llc-19": None,
                    "ld.lld-22": None}.items():
    if shutil.which(tool, path=where):
        config.available_features.add(tool)
if b"__asan_init" in (build / "gcn-opt").read_bytes():
    config.available_features.add("sanitizers")
