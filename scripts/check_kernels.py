#!/usr/bin/env python3
"""Checks that the search kernel is inlined whole, spills few registers, and keeps its warps whole.

Any of these faults leaves the answers right and costs much of the speed, so no test sees it.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# As a mangled name has it, after its length, which tells it from `local_search_kernel`.
KERNEL = "13search_kernel"
# A thread's stack holds its spilled registers and any array that it indexes at run time.
MOST_STACK_BYTES = 160


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def cuobjdump(option: str, binary: Path, *more: str) -> str:
    from_pip = Path(sys.prefix).glob("lib/*/site-packages/nvidia/*/bin/cuobjdump")
    program = shutil.which("cuobjdump") or next(from_pip, None)
    if program is None:
        sys.exit("cuobjdump is missing; scripts/install-dependencies python puts it in .venv")
    return output_of(program, option, *more, binary)


@dataclass
class Source:
    """A .cu file or unit of the library, and how the build compiled it."""

    path: Path
    folder: Path
    object_file: Path
    command: list[str]
    """Without its output and its architectures."""

    def compile_for(self, architecture: str, output: Path) -> Path:
        options = (f"-arch=sm_{architecture}", "-cubin", "-o", output)
        output_of(*self.command, *options, folder=self.folder)
        return output


def library_sources(build: Path) -> Iterator[Source]:
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path, folder = Path(entry["file"]).resolve(), Path(entry["directory"])
        if path.suffix == ".cu" and "/gpusssp.dir/" in entry["command"]:
            words = shlex.split(entry["command"])
            at = words.index("-o")
            rest = words[:at] + words[at + 2 :]
            command = [w for w in rest if w != "-c" and not w.startswith("--generate-code")]
            yield Source(path, folder, folder / words[at + 1], command)


@dataclass
class Kernel:
    name: str
    origin: str
    registers: int
    stack_bytes: int
    calls: list[str]
    divergence_guards: int = 0

    def faults(self) -> Iterator[str]:
        for function in self.calls:
            yield f"{self.origin}: {function} is not inlined"
        if self.stack_bytes > MOST_STACK_BYTES:
            yield f"{self.origin}: {self.stack_bytes} bytes of stack exceed {MOST_STACK_BYTES}"
        if self.divergence_guards > 0:
            yield f"{self.origin}: {self.divergence_guards} branches guard against a split warp"


def kernels_in(binary: Path, origin: str) -> Iterator[Kernel]:
    usage = rf"Function (\S*{KERNEL}\S*):\s+REG:(\d+) STACK:(\d+)"
    symbols = cuobjdump("--dump-elf-symbols", binary)
    for name, registers, stack in re.findall(usage, cuobjdump("--dump-resource-usage", binary)):
        # A function that a kernel calls gets the symbol $KERNEL$FUNCTION. Those that nvcc adds by
        # itself, for a division or the like, are not C++ and so do not start with _Z.
        calls = re.findall(rf"\${re.escape(name)}\$(_Z\S+)", symbols)
        yield Kernel(name, origin, int(registers), int(stack), sorted(set(calls)))


def kernels_of(source: Source, architecture: str | None) -> list[Kernel]:
    origin = source.path.name
    kernels = list(kernels_in(source.object_file, f"{origin}, as built"))
    if architecture and kernels:
        with tempfile.TemporaryDirectory() as scratch:
            cubin = source.compile_for(architecture, Path(scratch, "device.cubin"))
            for kernel in kernels_in(cubin, f"{origin}, sm_{architecture}"):
                code = cuobjdump("--dump-sass", cubin, "--function", kernel.name)
                kernel.divergence_guards = code.count("BRA.DIV")
                kernels.append(kernel)
    return kernels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder in which the library is built")
    parser.add_argument(
        "--also-for",
        metavar="ARCHITECTURE",
        help="such as 90: compile the kernel for that too",
    )
    arguments = parser.parse_args()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sources = library_sources(arguments.build)
        found = pool.map(lambda source: kernels_of(source, arguments.also_for), sources)
        kernels = [kernel for of_source in found for kernel in of_source]
    if not kernels:
        sys.exit(f"{arguments.build} has no machine code for the search kernel")
    for kernel in kernels:
        print(f"{kernel.origin}: {kernel.registers} registers, {kernel.stack_bytes} bytes of stack")
    if faults := [fault for kernel in kernels for fault in kernel.faults()]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
