"""Builds MSL with clang and the stand-in for Metal's library, and runs one invocation of it."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import HERE, Env, Failure, Resource, Result

# Binding n of group 0 is buffer n, as host.cc expects.
BINDINGS = [*(f"--bind=0:{n}={n}" for n in range(16)), "--bind=buffer-sizes=30"]
CLANG = [
    "clang++-19",
    "-std=c++20",
    "-w",
    "-fdeclspec",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
]
# Without the optimiser, what C++ leaves undefined is made to trap.
CHECKED = [
    "-O0",
    "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero,float-cast-overflow,return",
    "-fsanitize-trap=all",
]
OPTIMIZED = ["-O2"]
# Includes, and the helpers that the stand-in has versions of.
REPLACED = re.compile(
    r"^#include .*?$|^template<[^\n]*\n(struct|class) spv(UnsafeArray|StorageMatrix)\n.*?^};"
    r"|^template<[^\n]*\n[^\n]*spvStorageMatrix[^\n]*\n{.*?^}|^typedef spvStorageMatrix.*?$",
    re.M | re.S,
)
BOUND = """struct Bound {
  void* at;
  template <typename T> operator T&() { return *(T*)at; }
};
"""


@dataclass(frozen=True)
class Outcome:
    buffers: Result
    strayed: bool  # Whether it wrote past the end of one.
    hangs: bool


def _call(number: int, msl: str) -> str:
    """A function that runs the entry point on the host's buffers, as the only invocation."""
    signature = re.search(r"\b(?:kernel|vertex|fragment) \w+ (\w+)\(([^{]*)", msl)
    if not signature:
        raise Failure(f"this MSL has no entry point:\n{msl}")
    arguments = []
    for declaration, place, slot in re.findall(
        r"(.*?) \[\[(buffer\((\d+)\)|.*?)\]\]", signature[2]
    ):
        pointer = f"(const unsigned*)b[{slot}]" if "*" in declaration else f"Bound{{b[{slot}]}}"
        arguments.append(pointer if slot else "1" if place == "threadgroups_per_grid" else "{}")
    return f"[](void* const* b) {{ k{number}::{signature[1]}({', '.join(arguments)}); }},\n"


@cache
def _prepared(env: Env, flags: tuple[str, ...]) -> tuple[Path, Path]:
    """The precompiled library and the host, which are built once."""
    header, host = env.work / f"metal{flags[0]}.pch", env.work / "host.o"
    env.install("debian", "clang-19")
    library = HERE / "metal/metal_stdlib"
    env.tool(*CLANG, *flags, "-I", library.parent, "-x", "c++-header", library, "-o", header)
    env.tool(*CLANG, "-c", HERE / "metal/host.cc", "-o", host)
    return header, host


class Kernels:
    """Shaders that are linked into one program."""

    def __init__(self, env: Env, name: str, shaders: Sequence[str], flags: Sequence[str]) -> None:
        self._program = env.work / name
        text = BOUND
        for number, msl in enumerate(shaders):
            code = re.sub(r"\[\[function_constant\(\d+\)\]\]", "= {}", REPLACED.sub("", msl))
            code = re.sub(r"\b\d+\.\d+(e[-+]\d+)?\b", r"\g<0>f", code)  # Metal has no double.
            # SPIRV-Cross adds an overload of `sign`, which must not hide the library's.
            text += f"namespace k{number} {{\nusing metal::sign;\n{code}}}\n"
            text += "".join(f"#undef {name}\n" for name in re.findall(r"#define (\w+)", code))
        calls = "".join(_call(number, msl) for number, msl in enumerate(shaders))
        source = self._program.with_suffix(".cc")
        source.write_text(f"{text}extern void (*const kKernels[])(void* const*) = {{\n{calls}}};\n")
        header, host = _prepared(env, tuple(flags))
        env.tool(*CLANG, *flags, "-include-pch", header, source, host, "-o", self._program)

    def run(self, jobs: Sequence[tuple[int, Sequence[Resource]]]) -> list[Outcome]:
        words: list[int] = []
        for number, buffers in jobs:
            words += [number, len(buffers)]
            words += [word for b in buffers for word in (b.binding, len(b.words), *b.words)]
        given = " ".join(map(str, words))
        done = subprocess.run([self._program], input=given, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"{self._program}.cc stopped with {done.returncode}")
        lines = iter(done.stdout.splitlines())
        outcomes = []
        for _, buffers in jobs:
            after = [(b.kind, [*map(int, next(lines).split())]) for b in buffers]
            written = [words[:-4] for kind, words in after if kind == "storage"]
            strayed = any(any(words[-4:]) for _, words in after)
            outcomes.append(Outcome(written, strayed, next(lines) == "hangs"))
        return outcomes
