"""On wgpu, through the Rust crate and so with its loop counters off, WGSL gives the expected buffers."""

from collections.abc import Iterable

from cases import Case, generated_cases, wgpu_cases
from harness import Env, Failure, Result

INVALID = "wgpu refuses the original"  # As run_jobs puts it.


def _run(env: Env, cases: list[Case]) -> list[tuple[Case, Result | str]]:
    return list(zip(cases, env.crate([case.job for case in cases]), strict=True))


def _faults(runs: Iterable[tuple[Case, Result | str]]) -> list[str]:
    return [
        f"{case.job.shader} {case.name}: got {result}, expected {case.expected}"
        for case, result in runs
        if isinstance(result, str) or case.expected not in (None, result)
    ]


def check(env: Env) -> str:
    written = _run(env, wgpu_cases(env))
    generated = _run(env, generated_cases(env, kind="counting"))
    valid = [run for run in generated if run[1] != INVALID]
    if faults := _faults(written + valid):
        raise Failure("\n".join(faults))
    if 2 * len(valid) < len(generated):
        raise Failure("wgpu refuses most generated shaders, so this shows little")
    return (
        f"{len(written)} written and {len(valid)} generated cases agree; "
        f"wgpu refuses the shaders of {len(generated) - len(valid)} more, as they are"
    )
