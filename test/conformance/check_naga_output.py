"""What naga writes for hardened WGSL: a proved loop has no counter, and clang keeps its meaning."""

import re
from collections.abc import Sequence
from pathlib import Path

from cases import wgpu_cases
from check_metal import GUARDS, STORE, check_clamped_store, check_results
from harness import ROOT, Env, Failure

COUNTER = re.compile(r"\buint2 \w+ = [\w:]*\(4294967295u")  # naga's, and ours.
KERNELS = ROOT / "bench/kernels"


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


def check(env: Env) -> str:
    env.install("debian", "clang-19")
    naga = Naga(env)
    spared = sum(check_counters(naga, language) for language in ("msl", "hlsl"))
    # WGSL cannot spell the volatile write.
    guards = {name: command for name, command in GUARDS.items() if "volatile" not in command}
    check_clamped_store(env, naga.after, guards)
    runs = check_results(env, naga.after, wgpu_cases(env))
    return (
        f"{spared} loops of MSL and HLSL have no counter; "
        f"only the unhardened shader writes out of range; {runs} other runs are right"
    )
