"""Takes shaders to MSL and HLSL by each route, and runs what is printed."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import metal
from cases import Case
from harness import Env, Failure, Job, Resource, Result

ROUTES = ("wgsl", "promoted", "spirv", "optimized")
CASES_PER_DRIVER_FAULT = 100  # More disagreements than that are ours.
COUNT = Resource("uniform", 0, 9, [1, 1, 1, 0])  # Of the workgroups. No case uses its binding.


def convert(env: Env, command: Sequence[str], files: Sequence[Path], to: str) -> list[Path]:
    """Runs loopguard on files of one folder. The outputs go in a folder inside it."""
    folder = files[0].parent / f"{command[0]}-{to}"
    folder.mkdir(exist_ok=True)
    outputs = [folder / f"{file.stem}.{'spv' if to == 'spirv' else to}" for file in files]
    if command[0] == "harden":
        env.loopguard(*command, *files, "--to", to, "--out-dir", folder)
    else:
        for file, output in zip(files, outputs, strict=True):
            env.loopguard(*command, file, "--to", to, "-o", output)
    return outputs


def optimize(env: Env, binary: Path) -> Path:
    output = binary.parent / "optimized" / binary.name
    output.parent.mkdir(exist_ok=True)
    env.tool("spirv-opt", "-O", "--scalar-block-layout", binary, "-o", output)
    return output


def by_route(env: Env, wgsl: Sequence[Path]) -> dict[str, dict[Path, Path]]:
    """What is hardened in place of each of these files. One that spirv-opt breaks has no last."""
    promoted = convert(env, ["opt", "--passes", "promote-variables"], wgsl, "ir")
    binaries = convert(env, ["opt"], wgsl, "spirv")
    forms = [dict(zip(wgsl, files, strict=True)) for files in (wgsl, promoted, binaries)]
    forms.append({})
    for shader, binary in zip(wgsl, binaries, strict=True):
        try:
            optimized = optimize(env, binary)
            env.tool("spirv-val", "--scalar-block-layout", optimized)
            forms[-1][shader] = optimized
        except Failure:
            env.tool("spirv-val", binary)  # Then the fault is the optimiser's.
    return dict(zip(ROUTES, forms, strict=True))


def to_msl(env: Env, files: Sequence[Path]) -> list[str]:
    return [path.read_text() for path in convert(env, ["harden", *metal.BINDINGS], files, "msl")]


def read_back(env: Env, hlsl: Path) -> Path:
    """glslang's SPIR-V for our HLSL."""
    text = hlsl.read_text()
    stage = re.findall(r"^void (comp|vert|frag)_main\(", text, re.M)[0]
    # SPIR-V has no matrix of integers, through which SPIRV-Cross loads one of floats.
    for count, rows in set(re.findall(r"asfloat\(uint(\d)x(\d)\(", text)):
        shape, columns = f"{count}x{rows}", "abcd"[: int(count)]
        params = ", ".join(f"uint{rows} {column}" for column in columns)
        matrix = f"float{shape}({', '.join(f'asfloat({column})' for column in columns)})"
        text = text.replace(f"asfloat(uint{shape}(", f"(matrix{shape}(")
        text = f"float{shape} matrix{shape}({params}) {{ return {matrix}; }}\n{text}"
    # glslang gives the size of a buffer in words, where HLSL has bytes.
    hlsl.write_text(re.sub(r"\.GetDimensions\((\w+)\);", r"\g<0> \1 *= 4;", text))
    return compile_hlsl(env, hlsl, stage, "main")


def compile_hlsl(env: Env, hlsl: Path, stage: str, entry: str) -> Path:
    binary = hlsl.with_suffix(".spv")
    flags = ["-D", "-V", "-g", "-Od", "-S", stage, "-e", entry]
    env.tool("glslangValidator", *flags, hlsl, "-o", binary)
    return binary


def verdicts(env: Env, binary: Path) -> dict[int, str]:
    """The verdict of each loop that `read_back` gave, by its line in the HLSL."""
    loops = json.loads(env.loopguard("analyze", "--json", binary))["loops"]
    return {loop["line"]: loop["verdict"] for loop in loops}


def run_msl(env: Env, cases: Sequence[Case], forms: dict[Path, Path]) -> list[Result]:
    """`forms` gives the file that stands for each case's shader."""
    kernels = metal.Kernels(env, "kernels", to_msl(env, [*forms.values()]), metal.CHECKED)
    number = {shader: at for at, shader in enumerate(forms)}
    outcomes = kernels.run([(number[case.job.shader], case.job.resources) for case in cases])
    for case, outcome in zip(cases, outcomes, strict=True):
        if outcome.hangs or outcome.strayed:
            raise Failure(f"the MSL of {forms[case.job.shader]} hangs or writes out of range")
    return [outcome.buffers for outcome in outcomes]


def run_hlsl(
    env: Env, cases: Sequence[Case], forms: dict[Path, Path]
) -> tuple[list[Result], list[Path]]:
    """The same through glslang and a Vulkan driver. It also gives glslang's binaries."""
    printed = convert(
        env, ["harden", f"--bind=workgroup-count={COUNT.binding}"], [*forms.values()], "hlsl"
    )
    binaries = {shader: read_back(env, hlsl) for shader, hlsl in zip(forms, printed, strict=True)}
    jobs = [Job(binaries[c.job.shader], "main", [*c.job.resources, COUNT]) for c in cases]
    results = []
    left = len(cases) // CASES_PER_DRIVER_FAULT
    for case, job, answer in zip(cases, jobs, env.try_vulkan(jobs), strict=True):
        # lavapipe miscounts some loops that wrap, and crashes on others.
        if isinstance(answer, str) or case.expected not in (None, answer):
            if (left := left - 1) < 0:
                raise Failure(f"{job.shader} gives {answer}, and {case.expected} is expected")
            print(f"{job.shader}: lavapipe gives {answer}, so SwiftShader decides", flush=True)
            results += env.swiftshader([job])
        else:
            results.append(answer)
    return results, [*binaries.values()]


def require_expected(cases: Sequence[Case], results: Sequence[Result], how: str) -> None:
    for case, result in zip(cases, results, strict=True):
        if result != case.expected:
            raise Failure(f"{case.name}, {how}, gives {result}, and {case.expected} is expected")


def require_agreement(env: Env, cases: Sequence[Case]) -> dict[str, list[Path]]:
    """Each WGSL case gives what is expected, by each route. Returns each route's HLSL, read back."""
    binaries = {}
    for route, forms in by_route(env, sorted({case.job.shader for case in cases})).items():
        some = [case for case in cases if case.job.shader in forms]
        require_expected(some, run_msl(env, some, forms), f"as MSL by the route '{route}'")
        results, binaries[route] = run_hlsl(env, some, forms)
        require_expected(some, results, f"as HLSL by the route '{route}'")
    return binaries
