"""Compiles real GPU code from Debian's packages into MIR: libclc's functions, and darktable's and hashcat's kernels.

The corpus is GPU/NAME.bc, and GPU/NAME.sdwa.mir from llc -stop-before=si-peephole-sdwa.
"""
import hashlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import llvm, loadable, run

GPUS = ["hawaii", "fiji", "gfx900", "gfx90a", "gfx1030", "gfx1100"]

LIBCLC = "/usr/lib/clc/amdgcn-amd-amdhsa.bc"
LIBCLC_MODULES, FUNCTIONS_PER_MODULE = 8, 50
DARKTABLE = ["basicadj", "bilateral", "demosaic_ppg", "gaussian", "lut3d", "nlmeans"]
HASHCAT = ["m00000_a3", "m00200_a3", "m03100_a3", "m11500_a3"]
HASHCAT_DEFINES = """KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) INCLUDE_PATH=. VENDOR_ID=2147483648
DEVICE_TYPE=4 LOCAL_MEM_TYPE=1 VECT_SIZE=1 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=4
KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=3 ATTACK_MODE=3 FIXED_LOCAL_SIZE=64""".split()


def unpack(package: str, work: Path) -> Path:
    """The package's files, without installing it or what it depends on."""
    run("apt-get", "download", package, cwd=work)
    run("dpkg", "-x", next(work.glob(f"{package}_*.deb")), work / package)
    return work / package


def sample_libclc(work: Path) -> dict[str, Path]:
    """All of libclc takes llc too long, so these are the first functions in the order of their names' hashes."""
    names = run(llvm("llvm-nm"), "--defined-only", "--extern-only", "-j", LIBCLC).split()
    names = sorted((n for n in names if n.startswith("_Z")), key=lambda n: hashlib.md5(n.encode()).digest())
    modules = {f"libclc-{index}": work / f"libclc-{index}.bc" for index in range(LIBCLC_MODULES)}
    for index, module in enumerate(modules.values()):
        chosen = names[index * FUNCTIONS_PER_MODULE:][:FUNCTIONS_PER_MODULE]
        run(llvm("llvm-extract"), "--recursive", *(f"--func={name}" for name in chosen), LIBCLC, "-o", module)
    return modules


def compile_opencl(source: Path, gpu: str, module: Path) -> None:
    defines = HASHCAT_DEFINES if module.name.startswith("hashcat") else []
    run(llvm("clang"), "-x", "cl", "-cl-std=CL1.2", "-target", "amdgcn-amd-amdhsa", f"-mcpu={gpu}", "-nogpulib",
        "-Xclang", "-finclude-default-header", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC, "-O2", "-w",
        f"-I{source.parent}", *(f"-D{define}" for define in defines), "-c", "-emit-llvm", source, "-o", module)
    keep_only_kernels(module)


def keep_only_kernels(module: Path) -> None:
    """And what they call: the rest is the same helper library in every file."""
    kernels = re.findall(r"^define .*amdgpu_kernel .*?@([\w.]+)", run(llvm("llvm-dis"), module, "-o", "-"), re.M)
    run(llvm("opt"), "-passes=internalize,globaldce", f"-internalize-public-api-list={','.join(kernels)}",
        module, "-o", module)


def mir_of(module: Path) -> Path:
    """Its MIR as that reaches llc's peephole passes. It is made if it is missing."""
    mir = module.with_suffix(".sdwa.mir")
    if not mir.exists():
        mir.write_text(loadable(run(llvm("llc"), f"-mcpu={module.parent.name}", "-stop-before=si-peephole-sdwa",
                                    module, "-o", "-")))
    return mir


def compile_to_mir(source: Path, stem: Path) -> None:
    module = stem.with_suffix(".bc")
    if source.suffix == ".cl":
        compile_opencl(source, stem.parent.name, module)
    else:
        module.write_bytes(source.read_bytes())
    mir_of(module)


def build(folder: Path, gpus: list[str]) -> None:
    work = folder / ".sources"
    work.mkdir(parents=True, exist_ok=True)
    darktable = unpack("darktable", work) / "usr/share/darktable/kernels"
    hashcat = unpack("hashcat-data", work) / "usr/share/hashcat/OpenCL"
    sources = sample_libclc(work)
    sources |= {f"darktable-{name}": darktable / f"{name}.cl" for name in DARKTABLE}
    sources |= {f"hashcat-{name}": hashcat / f"{name}-optimized.cl" for name in HASHCAT}
    for gpu in gpus:
        # A GPU's folder takes its name only once it is whole, so a stopped run leaves no partial corpus.
        unfinished = work / gpu
        unfinished.mkdir(exist_ok=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(compile_to_mir, sources.values(), [unfinished / name for name in sources]))
        unfinished.rename(folder / gpu)


def files(folder: Path, gpus: list[str]) -> list[Path]:
    """What is missing is built first."""
    if missing := [gpu for gpu in gpus if not (folder / gpu).exists()]:
        build(folder, missing)
    return [file for gpu in gpus for file in sorted((folder / gpu).glob("*.sdwa.mir"))]
