"""On Dawn, WGSL gives the expected buffers before and after hardening."""

from dataclasses import replace

from cases import Case, generated_cases, result_cases
from harness import Env, Failure


def _hardened(env: Env, cases: list[Case], name: str, *flags: str) -> list[Case]:
    folder = env.work / name
    folder.mkdir(exist_ok=True)
    env.loopguard("harden", *sorted({c.job.shader for c in cases}), "--out-dir", folder, *flags)
    return [replace(c, job=replace(c.job, shader=folder / c.job.shader.name)) for c in cases]


def check(env: Env) -> str:
    written, generated = result_cases(), generated_cases(env)
    cases = written + generated
    # Dawn on Vulkan does not zero a variable that is declared in a loop, as the WGSL writer's
    # spelled-out zero does.
    originals = [c for c in cases if c.expected and c.job.entry != "local_is_zeroed_each_pass"]
    runs = originals + _hardened(env, cases, "hardened")
    runs += _hardened(env, cases, "counted", "--no-entry-checks", "--counter-start", "100000")
    faults = [
        f"{case.job.shader} {case.name}: got {result}, expected {case.expected}"
        for case, result in zip(runs, env.dawn([case.job for case in runs]), strict=True)
        if case.expected not in (None, result)
    ]
    if faults:
        raise Failure("\n".join(faults))
    return f"{len(written)} written and {len(generated)} generated cases agree, in {len(runs)} runs"
