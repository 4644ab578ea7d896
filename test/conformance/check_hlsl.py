"""Our HLSL computes what the WGSL does. glslang compiles it, so that a Vulkan driver can run it."""

import re
from dataclasses import replace
from pathlib import Path

from cases import Case, generated_cases, result_cases
from check_lowering import as_spirv, lowering_cases, override_flags, require_equal
from harness import Env, Job, Resource

# glslang has no 16-bit loads, and takes WavePrefixSum to be inclusive.
BEYOND_GLSLANG = ("floats", "layouts", "subgroups")
COUNT_BINDING = 9  # No case uses it.


def through_hlsl(env: Env, cases: list[Case]) -> list[Job]:
    binaries: dict[tuple[Path, tuple[str, ...]], Path] = {}
    jobs = []
    for job in (case.job for case in cases):
        flags = (
            "--entry-point",
            job.entry,
            "--bind",
            f"workgroup-count={COUNT_BINDING}",
            *override_flags(job),
        )
        if (job.shader, flags) not in binaries:
            hlsl = env.work / f"{job.shader.stem}-{len(binaries)}.hlsl"
            binary = binaries[job.shader, flags] = hlsl.with_suffix(".spv")
            text = env.loopguard("harden", job.shader, "--to", "hlsl", *flags)
            # glslang gives the size of a buffer in words, where HLSL has bytes.
            hlsl.write_text(re.sub(r"\.GetDimensions\((\w+)\);", r"\g<0> \1 *= 4;", text))
            env.tool("glslangValidator", "-D", "-V", "-S", "comp", "-e", "main", hlsl, "-o", binary)
        count = Resource("uniform", 0, COUNT_BINDING, [*job.groups, 0])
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
