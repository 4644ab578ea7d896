"""Our MSL, built by clang at -O2, which like Metal's compiler assumes that loops end."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cases import Case, result_cases
from harness import HERE, Env, Failure

STORE = HERE / "shaders/clamped_store.wgsl"
OUT_OF_RANGE = 5
GUARDS = {
    "the entry check": ["harden"],
    "the counter": ["harden", "--no-entry-checks"],
    "the volatile write": ["harden", "--no-entry-checks", "--guard", "volatile"],
}

Writer = Callable[[Sequence[str], Path, str], str]
"""Gives the MSL of a shader's entry point, after a command of ours."""


@dataclass(frozen=True)
class Outcome:
    buffer: list[int]
    beyond: list[int]  # The words after the buffer.
    hangs: bool


class Kernels:
    """Kernels that take the buffers `o` and `p`, linked into one program."""

    def __init__(self, env: Env, name: str, sources: Sequence[str]) -> None:
        self._env = env
        self._program = env.work / name
        text = "#include <metal_stdlib>\n#include <simd/simd.h>\n"
        text += (
            "struct Bound { void* at; template <typename T> operator T&() { return *(T*)at; } };\n"
        )
        calls = []
        for number, msl in enumerate(sources):
            (entry,) = re.findall(r"kernel void (\w+)", msl)
            text += f"namespace k{number} {{\n{msl}}}\n"
            slots = re.findall(r"\[\[(?:buffer\((\d)\)|thread_index_in_threadgroup)\]\]", msl)
            arguments = ", ".join(f"Bound{{{'op'[int(slot)]}}}" if slot else "0" for slot in slots)
            calls.append(f"[](void* o, void* p) {{ k{number}::{entry}({arguments}); }},\n")
        text += f"extern void (*const kKernels[])(void*, void*) = {{\n{''.join(calls)}}};\n"
        source = self._program.with_suffix(".cc")
        source.write_text(text)
        flags = [
            "-std=c++20",
            "-O2",
            "-w",
            "-fdeclspec",
            "-fno-strict-aliasing",
            "-I",
            HERE / "metal",
        ]
        env.tool("clang++-19", *flags, source, HERE / "metal/host.cc", "-o", self._program)

    def run(self, number: int, p: Sequence[int]) -> Outcome:
        words = self._env.tool(self._program, number, *[*p, 0, 0, 0][:4]).split()
        return Outcome([*map(int, words[:4])], [*map(int, words[4:8])], "hangs" in words)


def check_clamped_store(env: Env, write: Writer, guards: Mapping[str, Sequence[str]]) -> None:
    short = ["harden", "--no-entry-checks", "--counter-start", "1000"]
    commands = [["opt"], short, *guards.values()]
    kernels = Kernels(env, "store", [write(command, STORE, "main") for command in commands])
    for number, command in enumerate(commands):
        if kernels.run(number, [2]) != Outcome([0, 0, 7, 0], [0] * 4, False):
            raise Failure(f"after `{' '.join(command)}`, a store that is in range goes wrong")
    if not any(kernels.run(0, [OUT_OF_RANGE]).beyond):
        raise Failure(
            "clang keeps the bounds check of the unhardened shader, so this shows nothing"
        )
    if (ended := kernels.run(1, [OUT_OF_RANGE])) != Outcome([0, 0, 0, 7], [0] * 4, False):
        raise Failure(f"the store is not clamped once a counter has run out: {ended}")
    for number, guard in enumerate(guards, 2):
        if any(kernels.run(number, [OUT_OF_RANGE]).beyond):
            raise Failure(f"with {guard}, the shader writes out of range")


def check_results(env: Env, write: Writer, cases: Sequence[Case]) -> int:
    entries = sorted({(case.job.shader, case.job.entry) for case in cases})
    shaders = [*entries, (HERE / "shaders/signed_wrap.wgsl", "main")]
    kernels = Kernels(env, "results", [write(["harden"], *shader) for shader in shaders])
    for case in cases:
        job = case.job
        outcome = kernels.run(entries.index((job.shader, job.entry)), job.resources[1].words)
        if outcome.hangs or any(outcome.beyond) or case.expected not in (None, [outcome.buffer]):
            raise Failure(f"{job.shader} {case.name} gives {outcome}, not {case.expected}")
    if (wrapped := kernels.run(len(entries), [2**31 - 3])) != Outcome([3, 0, 0, 0], [0] * 4, False):
        raise Failure(f"a signed counter does not wrap: {wrapped}")
    return len(cases) + 1


def check(env: Env) -> str:
    def write(command: Sequence[str], shader: Path, entry: str) -> str:
        slots = ["--bind", "0:0=0", "--bind", "0:1=1"]
        return env.loopguard(*command, shader, "--entry-point", entry, "--to", "msl", *slots)

    env.install("debian", "clang-19")
    check_clamped_store(env, write, GUARDS)
    runs = check_results(env, write, result_cases())
    return f"only the unhardened shader writes out of range; {runs} other runs are right"
