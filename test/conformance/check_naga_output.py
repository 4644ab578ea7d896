"""What naga writes for hardened WGSL: a proved loop has no counter, and compilers keep its meaning."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cases import Case, wgpu_cases
from check_lowering import require_equal
from check_metal import GUARDS, STORE, check_clamped_store, check_results
from harness import ROOT, Env, Failure
from routes import compile_hlsl

COUNTER = re.compile(r"\buint2 \w+ = [\w:]*\(4294967295u")  # naga's, and ours.
KERNELS = ROOT / "bench/kernels"
# glslang has no `int64_t`, and no cast of 0 to an array.
BEYOND_GLSLANG = ("unfolded_override", "zero_vector")


class Naga:
    def __init__(self, env: Env) -> None:
        self._env = env
        self._program = env.rust_tool("naga_write")

    def write(self, language: str, counters: str, shader: Path, entry: str = "main") -> str:
        return self._env.tool(self._program, language, counters, shader, entry)

    def after(self, command: Sequence[str], shader: Path, entry: str, language: str = "msl") -> str:
        """What naga writes for our output, with its counters off."""
        output = self._env.work / shader.name
        self._env.loopguard(*command, "--for", "wgpu", shader, "-o", output)
        return self.write(language, "off", output, entry)


def check_counters(naga: Naga, language: str) -> int:
    """Gives the number of counters that the kernels are spared."""
    if not COUNTER.search(naga.after(GUARDS["the counter"], STORE, "main", language)):
        raise Failure(f"our counter does not show in {language}, so this shows nothing")
    spared = 0
    for kernel in sorted(KERNELS.glob("*.wgsl")):
        loops = kernel.read_text().count("for (")
        if len(COUNTER.findall(naga.write(language, "on", kernel))) != loops:
            raise Failure(f"naga's counters do not show in the {language} of {kernel.name}")
        ours = naga.after(["harden"], kernel, "main", language)
        if COUNTER.search(ours) or ours.count("while(true)") != loops:
            raise Failure(f"the {language} of {kernel.name} has a counter, or has lost a loop")
        spared += loops
    return spared


def check_hlsl_results(env: Env, naga: Naga, cases: Sequence[Case]) -> None:
    """glslang compiles it, so that a Vulkan driver can run it."""
    binaries = {}
    for shader, entry in {(case.job.shader, case.job.entry) for case in cases}:
        hlsl = env.work / f"{shader.stem}-{entry}.hlsl"
        hlsl.write_text(naga.after(["harden"], shader, entry, "hlsl"))
        binaries[shader, entry] = compile_hlsl(env, hlsl, "comp", entry)
    jobs = [replace(case.job, shader=binaries[case.job.shader, case.job.entry]) for case in cases]
    for case, result in zip(cases, env.vulkan(jobs), strict=True):
        if case.expected:
            require_equal(case, result, case.expected, "is expected")


def check(env: Env) -> str:
    env.install("debian", "clang-19")
    naga = Naga(env)
    spared = sum(check_counters(naga, language) for language in ("msl", "hlsl"))
    # WGSL cannot spell the volatile write.
    guards = {name: command for name, command in GUARDS.items() if "volatile" not in command}
    check_clamped_store(env, naga.after, guards)
    cases = wgpu_cases(env)
    runs = check_results(env, naga.after, cases)
    for_hlsl = [case for case in cases if case.job.shader.stem not in BEYOND_GLSLANG]
    check_hlsl_results(env, naga, for_hlsl)
    return (
        f"{spared} loops of MSL and HLSL have no counter; "
        f"only the unhardened shader writes out of range; "
        f"{runs} other runs of MSL and {len(for_hlsl)} of HLSL are right"
    )
