"""`--for dawn` keeps results on stock Dawn, which then adds the counters that the report says."""

import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cases import generated_cases, result_cases
from harness import HERE, ROOT, Env, Failure

CASES = "test/cases/dawn"


def _nests(env: Env) -> Iterator[Path]:
    """The deepest nests that Dawn accepts, around a loop of each form."""
    head = "@group(0) @binding(0) var<storage, read_write> o: u32;\n"
    head += "@compute @workgroup_size(1) fn main() {\nlet n = o; var i = n / 2u; var j = n / 3u;\n"
    for name, loop in {
        "counted": "for (var k = 0u; k <= n; k++) { o++; }",
        "capped": "for (var k = n; k > 0u; k /= 3u) { o++; }",
        "rounds": "while i < n && j < n { i += u32(o > 1u); j += u32(o <= 1u); }",
        "bottom": "loop { continuing { i++; break if i >= n; } }",
    }.items():
        for depth in range(58, 61 if name == "bottom" else 62):
            path = env.work / f"{name}_at_{depth}.wgsl"
            path.write_text(head + "if n > 1u {\n" * depth + loop + "}" * (depth + 1))
            yield path


def _counters(env: Env, shaders: list[Path]) -> dict[Path, Counter[str]]:
    """The counters that Dawn adds to each entry point."""
    env.install("debian", "nodejs")
    modules = env.install("npm", "dawn", "webgpu@0.6.2")
    driver = {"VK_ICD_FILENAMES": env.install("vulkan")}
    # Through a pipe, Dawn would lose part of a long dump.
    with (env.work / "dumps").open("w+", errors="replace") as dumps:
        command = ["node", str(HERE / "dawn_counters.mjs"), modules, *map(str, shaders)]
        done = subprocess.run(
            command, stdout=dumps, stderr=subprocess.PIPE, env=os.environ | driver
        )
        if done.returncode:
            raise Failure(f"Dawn stopped: {done.stderr.decode(errors='replace')[-500:]}")
        dumps.seek(0)
        parts = re.split(r"^entry (.*) (\w+)$", dumps.read(), flags=re.M)[1:]
    found: dict[Path, Counter[str]] = {shader: Counter() for shader in shaders}
    for file, entry, dump in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if refusal := re.search(r"^refused .*", dump, re.M):
            raise Failure(f"{file} ({entry}): {refusal[0]}")
        found[Path(file)][entry] = len(re.findall(r'OpName %\S+ "tint_loop_idx', dump))
    return found


def _reported(env: Env, shader: Path, *actions: str) -> Counter[str]:
    """The loops with these actions, by function. A helper counts for the entry point NAME of its
    name `NAME_helper`."""
    loops = json.loads(env.loopguard("analyze", shader, "--for", "dawn", "--json"))["loops"]
    functions = (loop["function"] for loop in loops if loop["action"] in actions)
    return Counter(function.removesuffix("_helper") for function in functions)


def check(env: Env) -> str:
    folder = env.work / "respelled"
    cases = result_cases() + result_cases(CASES) + generated_cases(env)
    shaders = [*sorted((ROOT / CASES).glob("*.wgsl")), *_nests(env)]
    sources = sorted({*shaders, *(case.job.shader for case in cases)})
    env.loopguard("harden", "--for", "dawn", *sources, "--out-dir", folder)

    faults = []
    counters = _counters(env, shaders + [folder / shader.name for shader in shaders])
    for shader in shaders:
        for path, expected in (
            (shader, _reported(env, shader, "consumer-counter", "respelled")),
            (folder / shader.name, _reported(env, shader, "consumer-counter")),
        ):
            if wrong := (counters[path] - expected) + (expected - counters[path]):
                faults.append(f"{path}: Dawn and the report differ on {', '.join(wrong)}")

    # A run that never ended may go on until Dawn's counter, or a cap, is spent.
    ending = [case for case in cases if case.expected]
    jobs = [replace(case.job, shader=folder / case.job.shader.name) for case in ending]
    faults += [
        f"{job.shader} {case.name}: got {result}, expected {case.expected}"
        for case, job, result in zip(ending, jobs, env.dawn(jobs, robust=True), strict=True)
        if result != case.expected
    ]
    if faults:
        raise Failure("\n".join(faults))
    before = sum(counters[shader].total() for shader in shaders)
    after = sum(counters[folder / shader.name].total() for shader in shaders)
    return f"{len(jobs)} runs agree; Dawn's counters go from {before} to {after}, as reported"
