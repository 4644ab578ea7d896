"""The shaders of test/cases/cross, which SPIRV-Cross misprints unless they are in our subset.

Their comments say what must hold. `// given: P -> O` is the uniform `p` and the start of the buffer
`o`. `// msl: PATTERN` and `// hlsl: PATTERN` are regular expressions that the text must match. All
of the MSL has to compile, and all loops of the HLSL have to be finite when it is read back.

In test/cases/cross_refused, those two comments instead give a part of that language's error. A
language without one has to be written.
"""

import re
from pathlib import Path

import metal
from cases import Case
from harness import ROOT, Env, Failure, Job, Resource
from routes import (
    convert,
    optimize,
    read_back,
    require_expected,
    run_hlsl,
    run_msl,
    to_msl,
    verdicts,
)

WORDS = 64


def padded(text: str, size: int) -> list[int]:
    words = [int(word, 0) % 2**32 for word in text.split()]
    return words + [0] * (size - len(words))


def compile_glsl(env: Env, source: Path) -> Path:
    binary = env.work / f"{source.stem}.spv"
    env.tool("glslangValidator", "-V", "--target-env", "vulkan1.1", source, "-o", binary)
    return binary


def inputs(env: Env) -> dict[Path, str]:
    """Each file to harden, with its source. GLSL gives two: before and after `spirv-opt -O`."""
    files = {}
    for source in sorted((ROOT / "test/cases/cross").iterdir()):
        text = source.read_text()
        if source.suffix == ".wgsl":
            (env.work / source.name).write_text(text)
            files[env.work / source.name] = text
            continue
        binary = compile_glsl(env, source)
        files[binary] = text
        files[optimize(env, binary).rename(binary.with_stem(f"{binary.stem}_optimized"))] = text
    return files


def cases_of(files: dict[Path, str]) -> list[Case]:
    cases = []
    for file, text in files.items():
        for given, wanted in re.findall(r"^// given: (.*) -> (.*)", text, re.M):
            buffers = [
                Resource("storage", 0, 0, [0] * WORDS),
                Resource("uniform", 0, 1, padded(given, 20)),
            ]
            cases.append(
                Case(f"{file.name}({given})", Job(file, "main", buffers), [padded(wanted, WORDS)])
            )
    return cases


def require_patterns(file: Path, source: str, language: str, printed: str) -> None:
    for pattern in re.findall(rf"^// {language}: (.*)", source, re.M):
        if not re.search(pattern, printed):
            raise Failure(f"the {language} of {file.name} lacks {pattern}:\n{printed}")


def require_refusals(env: Env, source: Path) -> None:
    binary = compile_glsl(env, source)
    errors = dict(re.findall(r"^// (msl|hlsl): (.*)", source.read_text(), re.M))
    for language in ("msl", "hlsl"):
        try:
            env.loopguard("harden", binary, "--to", language)
        except Failure as failure:
            if language not in errors or errors[language] not in str(failure):
                raise
        else:
            if language in errors:
                raise Failure(f"{source.name} is written as {language}")


def check(env: Env) -> str:
    refused = sorted((ROOT / "test/cases/cross_refused").iterdir())
    for source in refused:
        require_refusals(env, source)
    files = inputs(env)
    cases = cases_of(files)
    runnable = {case.job.shader: case.job.shader for case in cases}
    require_expected(cases, run_msl(env, cases, runnable), "as MSL")
    require_expected(cases, run_hlsl(env, cases, runnable)[0], "as HLSL")
    msl = to_msl(env, [*files])
    metal.Kernels(env, "all", msl, metal.CHECKED)
    for file, text, hlsl in zip(
        files, msl, convert(env, ["harden"], [*files], "hlsl"), strict=True
    ):
        require_patterns(file, files[file], "msl", text)
        require_patterns(file, files[file], "hlsl", hlsl.read_text())
        if set((found := verdicts(env, read_back(env, hlsl))).values()) - {"finite"}:
            raise Failure(f"read back from HLSL, the loops of {file.name} are {found}")
    return (
        f"{len(files)} shaders are printed rightly, {len(cases)} runs agree in both languages, "
        f"and {len(refused)} shaders are refused by name"
    )
