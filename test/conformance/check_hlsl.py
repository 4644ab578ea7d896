"""Our HLSL computes what the WGSL does. glslang compiles it, so that a Vulkan driver can run it."""

from dataclasses import replace
from pathlib import Path

from cases import Case, generated_cases, result_cases
from check_lowering import as_spirv, lowering_cases, override_flags, require_equal
from harness import Env, Job, Resource
from routes import COUNT, read_back

# glslang has no 16-bit loads, and takes WavePrefixSum to be inclusive.
BEYOND_GLSLANG = ("floats", "layouts", "subgroups")


def through_hlsl(env: Env, cases: list[Case]) -> list[Job]:
    binaries: dict[tuple[Path, tuple[str, ...]], Path] = {}
    jobs = []
    for job in (case.job for case in cases):
        flags = (
            "--entry-point",
            job.entry,
            "--bind",
            f"workgroup-count={COUNT.binding}",
            *override_flags(job),
        )
        if (job.shader, flags) not in binaries:
            hlsl = env.work / f"{job.shader.stem}-{len(binaries)}.hlsl"
            env.loopguard("harden", job.shader, "--to", "hlsl", *flags, "-o", hlsl)
            binaries[job.shader, flags] = read_back(env, hlsl)
        count = Resource("uniform", 0, COUNT.binding, [*job.groups, 0])
        jobs.append(Job(binaries[job.shader, flags], "main", [*job.resources, count], job.groups))
    return jobs


def check(env: Env) -> str:
    own = [case for case in lowering_cases() if case.job.shader.stem not in BEYOND_GLSLANG]
    direct = env.vulkan(as_spirv(env, [case.job for case in own]))
    cases = [replace(case, expected=result) for case, result in zip(own, direct, strict=True)]
    cases += [*result_cases(), *generated_cases(env)]
    for case, result in zip(cases, env.vulkan(through_hlsl(env, cases)), strict=True):
        if case.expected:
            require_equal(case, result, case.expected, "is expected")
    return f"{len(cases)} runs of our HLSL are right"
