"""Our MSL, built by clang at -O2, which like Metal's compiler assumes that loops end."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cases import Case, result_cases
from harness import HERE, Env, Failure, Resource
from metal import BINDINGS, OPTIMIZED, Kernels, Outcome

STORE = HERE / "shaders/clamped_store.wgsl"
OUT_OF_RANGE = 5
GUARDS = {
    "the entry check": ["harden"],
    "the counter": ["harden", "--no-entry-checks"],
    "the volatile write": ["harden", "--no-entry-checks", "--guard", "volatile"],
}

Writer = Callable[[Sequence[str], Path, str], str]
"""Gives the MSL of a shader's entry point, after a command of ours."""


def run(kernels: Kernels, number: int, p: Sequence[int]) -> Outcome:
    buffers = [Resource("storage", 0, 0, [0] * 4), Resource("uniform", 0, 1, [*p, 0, 0, 0][:4])]
    return kernels.run([(number, buffers)])[0]


def check_clamped_store(env: Env, write: Writer, guards: Mapping[str, Sequence[str]]) -> None:
    short = ["harden", "--no-entry-checks", "--counter-start", "1000"]
    commands = [["opt"], short, *guards.values()]
    kernels = Kernels(
        env, "store", [write(command, STORE, "main") for command in commands], OPTIMIZED
    )
    for number, command in enumerate(commands):
        if run(kernels, number, [2]) != Outcome([[0, 0, 7, 0]], False, False):
            raise Failure(f"after `{' '.join(command)}`, a store that is in range goes wrong")
    if not run(kernels, 0, [OUT_OF_RANGE]).strayed:
        raise Failure(
            "clang keeps the bounds check of the unhardened shader, so this shows nothing"
        )
    if (ended := run(kernels, 1, [OUT_OF_RANGE])) != Outcome([[0, 0, 0, 7]], False, False):
        raise Failure(f"the store is not clamped once a counter has run out: {ended}")
    for number, guard in enumerate(guards, 2):
        if run(kernels, number, [OUT_OF_RANGE]).strayed:
            raise Failure(f"with {guard}, the shader writes out of range")


def check_results(env: Env, write: Writer, cases: Sequence[Case]) -> int:
    entries = sorted({(case.job.shader, case.job.entry) for case in cases})
    shaders = [*entries, (HERE / "shaders/signed_wrap.wgsl", "main")]
    kernels = Kernels(env, "results", [write(["harden"], *shader) for shader in shaders], OPTIMIZED)
    for case in cases:
        job = case.job
        outcome = run(kernels, entries.index((job.shader, job.entry)), job.resources[1].words)
        if outcome.hangs or outcome.strayed or case.expected not in (None, outcome.buffers):
            raise Failure(f"{job.shader} {case.name} gives {outcome}, not {case.expected}")
    if (wrapped := run(kernels, len(entries), [2**31 - 3])) != Outcome(
        [[3, 0, 0, 0]], False, False
    ):
        raise Failure(f"a signed counter does not wrap: {wrapped}")
    return len(cases) + 1


def check(env: Env) -> str:
    def write(command: Sequence[str], shader: Path, entry: str) -> str:
        return env.loopguard(*command, shader, "--entry-point", entry, "--to", "msl", *BINDINGS)

    check_clamped_store(env, write, GUARDS)
    runs = check_results(env, write, result_cases())
    return f"only the unhardened shader writes out of range; {runs} other runs are right"
