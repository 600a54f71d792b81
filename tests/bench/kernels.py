"""Compiles whole kernels as their users do, at -O3 with ROCm's device libraries, into GPU/FAMILY-NAME.bc."""
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from corpus import HASHCAT_DEFINES, keep_only_kernels, unpack
from tools import llvm, run

GPUS = ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
SOURCES = Path(__file__).resolve().parent / "sources"

TRITON = ["matmul", "matmul_int4", "attention", "softmax", "layer_norm", "swiglu", "gelu_dropout", "dequantise_4_bit",
          "adam"]
DARKTABLE = ["basecurve", "bilateral", "demosaic_rcd", "denoiseprofile", "locallaplacian", "lut3d"]
UFO = ["backproject", "complex", "denoise", "nlm", "phase-retrieval", "polar"]
HASHCAT = ["m00000_a3-optimized", "m01400_a3-optimized", "m11500_a3-optimized"]
# These libraries hold their programs as strings. Each is named here by one of its kernels.
FFMPEG = ["sobel_global", "unsharp_local", "remap_linear", "match_descriptors"]
CLBLAST = ["XgemmDirectNN", "XgemvFastRot", "Xamax", "Xim2colKernelFlip"]
CLBLAST_DEFINES = ["PRECISION=16", "WGD=32", "MDIMCD=8", "NDIMCD=8", "VWMD=2", "VWND=2", "KWID=2", "WPT3=8", "VW3=2"]

Recipe = Callable[[str, Path], None]


class Toolchain:
    def __init__(self, work: Path) -> None:
        self.work = work
        self.rocm = self.environment("rocm", "--no-deps", "rocm-device-libs=6.4.3", "hip-runtime-amd=6.3.3")
        self.device_libraries = f"--rocm-device-lib-path={self.rocm}/lib/amdgcn/bitcode"
        self.python = self.environment("triton", "python=3.13", "triton=3.6.0") / "bin/python"
        self.headers = [f"-isystem{unpack(package, work)}/usr/include"
                        for package in ("libamdhip64-dev", "librocprim-dev", "librocrand-dev")]

    def environment(self, name: str, *packages: str) -> Path:
        run("micromamba", "create", "-y", "-q", "-p", self.work / name, "-c", "conda-forge", *packages)
        return self.work / name

    def embedded(self, package: str, library: str, kernels: list[str], prelude: bytes = b"") -> list[Path]:
        """Each program follows the string that holds `prelude`."""
        files = unpack(package, self.work).glob(f"usr/lib/*/{library}.so.*")
        strings = max(files, key=lambda file: len(file.name)).read_bytes().split(b"\0")
        first = next(string for string in strings if prelude in string) if prelude else b""
        for name in kernels:
            programs = [string for string in strings if re.search(rb"void\s+%b\s*\(" % name.encode(), string)]
            (self.work / f"{name}.cl").write_bytes(first + min(programs, key=len))
        return [self.work / f"{name}.cl" for name in kernels]

    def opencl(self, source: Path, defines: list[str], gpu: str, module: Path) -> None:
        if gpu == "gfx942" and b"image2d_t" in source.read_bytes():
            return  # it has no image instructions
        run(llvm("clang"), "-x", "cl", "-cl-std=CL1.2", "-target", "amdgcn-amd-amdhsa", f"-mcpu={gpu}", "-O3", "-w",
            "-Wno-incompatible-pointer-types", self.device_libraries, f"-I{source.parent}",
            *(f"-D{define}" for define in defines), "-c", "-emit-llvm", source, "-o", module)
        keep_only_kernels(module)

    def hip(self, gpu: str, module: Path) -> None:
        # This rocPRIM knows no GPU after gfx1030, and asks for a macro that clang no longer defines.
        wave = ["64"] if gpu.startswith("gfx9") else ["32", "-D__gfx1030__"]
        run(llvm("clang"), "-x", "hip", f"--offload-arch={gpu}", "--cuda-device-only", "-O3", "-w", "-std=c++17",
            f"--rocm-path={self.rocm}", self.device_libraries, *self.headers,
            f"-D__AMDGCN_WAVEFRONT_SIZE={wave[0]}", *wave[1:], "-c", "-emit-llvm", SOURCES / "primitives.hip",
            "-o", module)

    def triton(self, name: str, gpu: str, module: Path) -> None:
        text = module.with_suffix(".ll")
        run("env", f"TRITON_CACHE_DIR={self.work}/triton-cache", self.python, "-B", SOURCES / "triton_kernels.py", gpu,
            name, text)
        run(llvm("opt"), f"-mcpu={gpu}", text, "-o", module)

    def recipes(self) -> dict[str, Recipe]:
        def files(package: str, folder: str, names: list[str]) -> list[Path]:
            root = unpack(package, self.work) / "usr/share" / folder
            return [root / f"{name}.cl" for name in names]

        opencl = {
            "darktable": (files("darktable", "darktable/kernels", DARKTABLE), []),
            "ufo": (files("ufo-filters-data", "ufo", UFO), []),
            "hashcat": (files("hashcat-data", "hashcat/OpenCL", HASHCAT), HASHCAT_DEFINES),
            "ffmpeg": (self.embedded("libavfilter8", "libavfilter", FFMPEG), []),
            "clblast": (self.embedded("libclblast1", "libclblast", CLBLAST, b"#define PRECISION"), CLBLAST_DEFINES),
        }
        found: dict[str, Recipe] = {f"triton-{name}": partial(self.triton, name) for name in TRITON}
        for family, (sources, defines) in opencl.items():
            found |= {f"{family}-{source.stem}": partial(self.opencl, source, defines) for source in sources}
        return found | {"hip-primitives": self.hip}


def build(folder: Path, gpus: list[str]) -> None:
    work = folder / ".sources"
    work.mkdir(parents=True, exist_ok=True)
    recipes = Toolchain(work).recipes()

    def emit(gpu: str, name: str) -> None:
        try:
            recipes[name](gpu, work / gpu / f"{name}.bc")
        except RuntimeError as error:
            print(f"left out {gpu}/{name}: {str(error).splitlines()[-1]}", file=sys.stderr)

    for gpu in gpus:
        (work / gpu).mkdir(exist_ok=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(partial(emit, gpu), recipes))
        (work / gpu).rename(folder / gpu)


def modules(folder: Path, gpus: list[str]) -> list[Path]:
    """What is missing is built first."""
    if missing := [gpu for gpu in gpus if not (folder / gpu).exists()]:
        build(folder.resolve(), missing)
    return [module for gpu in gpus for module in sorted((folder / gpu).glob("*.bc"))]
