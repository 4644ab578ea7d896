"""Our MSL, built by clang at -O2, which like Metal's compiler assumes that loops end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cases import result_cases
from harness import HERE, Env, Failure

STORE = HERE / "shaders/clamped_store.wgsl"
OUT_OF_RANGE = 5
GUARDS = {
    "the entry check": ["harden"],
    "the counter": ["harden", "--no-entry-checks"],
    "the volatile write": ["harden", "--no-entry-checks", "--guard", "volatile"],
}


@dataclass(frozen=True)
class Outcome:
    buffer: list[int]
    beyond: list[int]  # The words after the buffer.
    hangs: bool


class Kernels:
    """Kernels that take the buffers `o` and `p`, linked into one program."""

    def __init__(self, env: Env, name: str, commands: Sequence[Sequence[object]]) -> None:
        self._env = env
        self._program = env.work / name
        text = "#include <metal_stdlib>\n#include <simd/simd.h>\n"
        text += (
            "struct Bound { void* at; template <typename T> operator T&() { return *(T*)at; } };\n"
        )
        calls = []
        for number, command in enumerate(commands):
            msl = env.loopguard(*command, "--to", "msl", "--bind", "0:0=0", "--bind", "0:1=1")
            text += f"namespace k{number} {{\n{msl}}}\n"
            slots = re.findall(r"\[\[buffer\((\d)\)\]\]", msl)
            arguments = ", ".join(f"Bound{{{'op'[int(slot)]}}}" for slot in slots)
            arguments += ", 0" * msl.count("[[thread_index_in_threadgroup]]")
            calls.append(f"[](void* o, void* p) {{ k{number}::main0({arguments}); }},\n")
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


def check_clamped_store(env: Env) -> None:
    short = ["harden", "--no-entry-checks", "--counter-start", "1000"]
    commands = [["opt"], short, *GUARDS.values()]
    kernels = Kernels(env, "store", [[*command, STORE] for command in commands])
    for number, command in enumerate(commands):
        if kernels.run(number, [2]) != Outcome([0, 0, 7, 0], [0] * 4, False):
            raise Failure(f"after `{' '.join(command)}`, a store that is in range goes wrong")
    if not any(kernels.run(0, [OUT_OF_RANGE]).beyond):
        raise Failure(
            "clang keeps the bounds check of the unhardened shader, so this shows nothing"
        )
    if (ended := kernels.run(1, [OUT_OF_RANGE])) != Outcome([0, 0, 0, 7], [0] * 4, False):
        raise Failure(f"the store is not clamped once a counter has run out: {ended}")
    for number, guard in enumerate(GUARDS, 2):
        if any(kernels.run(number, [OUT_OF_RANGE]).beyond):
            raise Failure(f"with {guard}, the shader writes out of range")


def check_results(env: Env) -> int:
    cases = result_cases()
    entries = sorted({(case.job.shader, case.job.entry) for case in cases})
    commands: list[list[object]] = [
        ["harden", path, "--entry-point", name] for path, name in entries
    ]
    kernels = Kernels(env, "results", [*commands, ["harden", HERE / "shaders/signed_wrap.wgsl"]])
    for case in cases:
        job = case.job
        outcome = kernels.run(entries.index((job.shader, job.entry)), job.resources[1].words)
        if outcome.hangs or any(outcome.beyond) or case.expected not in (None, [outcome.buffer]):
            raise Failure(f"{case.name} gives {outcome}, and {case.expected} is expected")
    if (wrapped := kernels.run(len(entries), [2**31 - 3])) != Outcome([3, 0, 0, 0], [0] * 4, False):
        raise Failure(f"a signed counter does not wrap: {wrapped}")
    return len(cases) + 1


def check(env: Env) -> str:
    env.install("debian", "clang-19")
    check_clamped_store(env)
    runs = check_results(env)
    return f"only the unhardened shader writes out of range; {runs} other runs are right"
