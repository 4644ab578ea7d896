"""Our SPIR-V on a Vulkan driver gives what the WGSL gives on Dawn."""

import re
import struct
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cases import Case, generated_cases, result_cases
from harness import HERE, Draw, Env, Failure, Job, Resource, Result

EDGES = [0, 1, 2, 3, 7, 31, 32, 33, 0x80, 0xFF7F, 0x7FFF_FFFF, 0x8000_0000, 0x8000_0001]
EDGES += [0xFFFF_FFF9, 0xFFFF_FFFE, 0xFFFF_FFFF]
TEXELS = [(0x0B17_2F53 * (n + 1)) & 0xFFFF_FFFF for n in range(16)]
# What the shaders of shaders/lowering are given. The uniform words are normal as f32 and as f16.
RESOURCES = [
    Resource("storage", 0, 0, [0xCCCC_CCCC] * 256),
    Resource("read-only-storage", 0, 1, EDGES),
    Resource("uniform", 0, 2, [0x4000_3C00 + 0x1_0001 * n for n in range(128)]),
    Resource("texture", 0, 3, TEXELS, width=4),
    Resource("sampler", 0, 4),
]


def lowering_cases() -> list[Case]:
    """Each entry point of shaders/lowering. `// gives:` above one is how its buffer starts."""
    cases = []
    for path in sorted((HERE / "shaders/lowering").glob("*.wgsl")):
        pattern = r"(?:// gives: (.*)\n)?@compute .* fn (\w+)\((\n?)"
        for gives, entry, has_params in re.findall(pattern, path.read_text()):
            job = Job(path, entry, RESOURCES, groups=(2, 2, 1) if has_params else (1, 1, 1))
            cases.append(Case(entry, job, [[*map(int, gives.split())]] if gives else None))
    return cases


def draw_job() -> Job:
    shader = HERE / "shaders/draw.wgsl"
    matrix = struct.unpack("8I", struct.pack("8f", 0.5, 0, 0, -0.5, 0.5, 0.5, 0, 0))
    resources = [
        Resource("texture", 0, 0, TEXELS, width=4),
        Resource("sampler", 0, 1),
        Resource("uniform", 1, 0, matrix),
    ]
    return Job(shader, "corner", resources, draw=Draw(shader, "shade", 16, 16))


def override_flags(job: Job) -> list[str]:
    return [f"--override={name}={value}" for name, value in job.overrides.items()]


def as_spirv(env: Env, jobs: Sequence[Job]) -> list[Job]:
    """The same jobs, with each shader hardened to SPIR-V."""
    binaries: dict[tuple[object, ...], Path] = {}
    lowered = []
    for job in jobs:
        flags = override_flags(job)
        key = (job.shader, *flags)
        if key not in binaries:
            binaries[key] = env.work / f"{job.shader.stem}-{len(binaries)}.spv"
            env.loopguard("harden", job.shader, "--to", "spirv", "-o", binaries[key], *flags)
            env.tool("spirv-val", "--target-env", "vulkan1.1", binaries[key])
        draw = job.draw and replace(job.draw, fragment=binaries[key])
        lowered.append(replace(job, shader=binaries[key], draw=draw, overrides={}))
    return lowered


def require_equal(case: Case, ours: Result, theirs: Result, whose: str) -> None:
    for number, (got, wanted) in enumerate(zip(ours, theirs, strict=True)):
        for at, word in enumerate(wanted):
            if got[at] != word:
                raise Failure(
                    f"{case.job.shader.name}, {case.name}: word {at} of buffer {number} is "
                    f"{got[at]:#x} on Vulkan, and {word:#x} {whose}"
                )


def check(env: Env) -> str:
    known = [*result_cases(), *generated_cases(env)]
    own = lowering_cases()
    draw = Case("the draw", draw_job(), None)
    cases = [*known, *own, draw]
    ours = env.vulkan(as_spirv(env, [case.job for case in cases]))
    for case, result in zip(cases, ours, strict=True):
        if case.expected:
            require_equal(case, result, case.expected, "is expected")

    # Dawn does not clear a variable again on each trip, so it is no judge of a case that needs it.
    judged = [c for c in known if c.expected and "zeroed_each_pass" not in c.name]
    judged += [c for c in (*own, draw) if not c.expected]
    by_case = {id(case): result for case, result in zip(cases, ours, strict=True)}
    for case, result in zip(judged, env.dawn([c.job for c in judged], robust=True), strict=True):
        require_equal(case, by_case[id(case)], result, "on Dawn")

    colours = len(set(ours[-1][-1]))
    if colours < len(TEXELS):
        raise Failure(f"the draw has only {colours} colours")
    return f"{len(cases)} runs of our SPIR-V are right; {len(judged)} of them also ran on Dawn"
