"""Generated programs give the interpreter's buffers and trips as MSL and HLSL, by each route."""

import re
from pathlib import Path

from cases import generated_cases
from harness import Env, Failure
from routes import ROUTES, require_agreement, verdicts

SHARE = 5  # It takes this much longer for a program than the other checks, so it runs fewer.
BATCH = 100
LEAST_OPTIMIZED = 0.8
# A loop that we proved has no guard to find again, and its proof may not outlast glslang, which
# passes arguments through variables, and whose SPIR-V leaves more undefined than WGSL does. What
# shows those loops to be printed rightly is that their trips agree. This only sees a wider loss.
LEAST_PROVED_AGAIN = 0.85
COUNTER = re.compile(r"loop_budget\w* = uint2\(4294967295u(?s:.*?)^ *(?=for \(|while \(|do$)", re.M)


def split_verdicts(env: Env, binary: Path) -> tuple[int, list[str]]:
    """The number of loops with our counter, which have to be finite; and the others' verdicts."""
    hlsl = binary.with_suffix(".hlsl")
    text, found = hlsl.read_text(), verdicts(env, binary)
    lines = [text.count("\n", 0, counter.end()) + 1 for counter in COUNTER.finditer(text)]
    for line in lines:
        if (verdict := found.pop(line, "missing")) != "finite":
            raise Failure(f"{hlsl}:{line}: read back, this loop with a counter is {verdict}")
    return len(lines), [*found.values()]


def check(env: Env) -> str:
    cases = generated_cases(env, max(env.programs // SHARE, 1), kind="counting")
    shaders = list(dict.fromkeys(case.job.shader for case in cases))
    guarded = 0
    proved: list[str] = []
    agreed = dict.fromkeys(ROUTES, 0)
    for first in range(0, len(shaders), BATCH):
        batch = set(shaders[first : first + BATCH])
        by_route = require_agreement(env, [c for c in cases if c.job.shader in batch])
        for route, binaries in by_route.items():
            agreed[route] += len(binaries)
            for binary in binaries:
                counters, others = split_verdicts(env, binary)
                guarded += counters
                proved += others
    again = proved.count("finite")
    summary = (
        f"read back, the HLSL's {guarded} loops with a counter are finite, "
        f"and {again} of the other {len(proved)}"
    )
    if not guarded or again < LEAST_PROVED_AGAIN * len(proved):
        raise Failure(f"too few: {summary}")
    if min(agreed.values()) < LEAST_OPTIMIZED * len(shaders):
        raise Failure(f"spirv-opt breaks too many of the {len(shaders)} programs: {agreed}")
    counts = ", ".join(f"{count} {route}" for route, count in agreed.items())
    return f"of {len(shaders)} programs, these agree in both languages: {counts}; {summary}"
