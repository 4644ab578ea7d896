"""On a Vulkan driver, SPIR-V gives the same buffers before and after each pass."""

import re
from pathlib import Path

from harness import ROOT, Env, Failure, Job, Resource, Result

FOLDER = ROOT / "test/spirv"
INPUTS = [(0, 0, 0, 1), (27, 11, 37, 3), (6, 5, 1000, 2)]
# How the GLSL is compiled: to glslang's variables, to the optimiser's phis, and for a debugger.
FORMS = {
    "plain": (["-V"], False),
    "optimized": (["-V", "--target-env", "vulkan1.2"], True),
    "debug": (["-V", "-gVS"], False),
}
PASSES = [
    "prevent-infinite-loops",
    "ensure-forward-progress",
    "simplify-loop-conditions",
    "break-aliasing",
    "promote-variables",
    "hoist-invariants",
    "peel",
    "peel=-1",
    "unroll",
    "unroll=3",
    "promote-variables,hoist-invariants,peel=2,unroll=2,prevent-infinite-loops",
]
# More trips than one entry to any loop here makes, and fewer than all the entries to some.
SMALL_COUNTER = "600"

Uniform = tuple[int, ...]


def assemble(env: Env, fixture: Path, output: Path) -> None:
    """Assembles a file of test/spirv/flow inside the prelude."""
    text = (FOLDER / "prelude.spvasm").read_text()
    for line in fixture.read_text().splitlines():
        if line.startswith("@"):
            marker, _, rest = line.partition(" ")
            text = text.replace(f";{marker}\n", f"{rest}\n;{marker}\n")
        else:
            text += line + "\n"
    source = output.with_suffix(".spvasm")
    source.write_text(text + "OpFunctionEnd\n")
    env.tool("spirv-as", "--target-env", "vulkan1.1", source, "-o", output)


def _padded(words: str, size: int) -> list[int]:
    return [*map(int, words.split()), *[0] * size][:size]


def _binaries(env: Env) -> dict[Path, dict[Uniform, Result | None]]:
    """Each binary, with the uniforms to run it on, and the results that a fixture states."""
    runs: dict[Path, dict[Uniform, Result | None]] = {}
    for source in sorted(FOLDER.glob("glsl/*.comp")):
        for form, (flags, optimize) in FORMS.items():
            binary = env.work / f"{source.stem}.{form}.spv"
            env.tool("glslangValidator", *flags, source, "-o", binary)
            if optimize:
                env.tool("spirv-opt", "-O", binary, "-o", binary)
            runs[binary] = dict.fromkeys(INPUTS)
    for fixture in sorted(FOLDER.glob("flow/*.spvasm")):
        binary = env.work / f"{fixture.stem}.spv"
        assemble(env, fixture, binary)
        stated = re.findall(r"^; run: (.*) ->(.*)", fixture.read_text(), re.M)
        runs[binary] = {tuple(_padded(given, 4)): [_padded(out, 16)] for given, out in stated}
    return runs


def _outputs(env: Env, binaries: list[Path]) -> dict[Path, Path]:
    """Each output that differs from its input, with that input."""
    folders = [env.work / name for name in ("rewritten", "counted", *PASSES)]
    for folder in folders:
        folder.mkdir()
    env.tool(env.build / "spirv_rewrite", folders[0], *binaries)
    flags = ["--no-entry-checks", "--counter-start", SMALL_COUNTER]
    env.loopguard("harden", *binaries, "--out-dir", folders[1], *flags)
    for folder in folders[2:]:
        for binary in binaries:
            env.loopguard("opt", binary, "--passes", folder.name, "-o", folder / binary.name)
    outputs = {}
    for folder in folders:
        changed = [b for b in binaries if (folder / b.name).read_bytes() != b.read_bytes()]
        if not changed:
            raise Failure(f"{folder.name} changes none of the shaders")
        outputs.update({folder / binary.name: binary for binary in changed})
    return outputs


def _job(shader: Path, uniform: Uniform) -> Job:
    buffers = [Resource("uniform", 0, 0, uniform), Resource("storage", 0, 1, [0] * 16)]
    return Job(shader, "main", buffers)


def check(env: Env) -> str:
    env.install("debian", "glslang-tools", "spirv-tools")
    runs = _binaries(env)
    outputs = _outputs(env, list(runs))
    for output in outputs:
        env.tool("spirv-val", "--target-env", "vulkan1.3", output)
    sources = {binary: binary for binary in runs} | outputs
    keys = [(shader, given) for shader, source in sources.items() for given in runs[source]]
    results = dict(zip(keys, env.vulkan([_job(*key) for key in keys]), strict=True))
    # A stated result comes first: lavapipe misreads an input whose arms meet before their merge.
    faults = [
        f"{output} on {given}: got {results[output, given]}, expected {expected}"
        for output, source in outputs.items()
        for given, stated in runs[source].items()
        if results[output, given] != (expected := stated or results[source, given])
    ]
    faults += [
        f"{binary} writes nothing"
        for binary, uniforms in runs.items()
        if not any(any(results[binary, given][0]) for given in uniforms)
    ]
    if faults:
        raise Failure("\n".join(faults))
    return f"{len(outputs)} outputs of {len(runs)} binaries agree, in {len(keys)} runs"
