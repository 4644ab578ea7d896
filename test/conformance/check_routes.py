"""Generated programs give the interpreter's buffers and trips as MSL and HLSL, by each route."""

from cases import generated_cases
from harness import Env, Failure
from routes import ROUTES, require_agreement, verdicts

SHARE = 5  # It takes this much longer for a program than the other checks, so it runs fewer.
BATCH = 100
LEAST_OPTIMIZED = 0.8
# glslang's SPIR-V promises less than WGSL, so some proofs are lost on the way.
LEAST_FINITE = 0.9


def check(env: Env) -> str:
    cases = generated_cases(env, max(env.programs // SHARE, 1), kind="counting")
    shaders = list(dict.fromkeys(case.job.shader for case in cases))
    loops: list[str] = []
    agreed = dict.fromkeys(ROUTES, 0)
    for first in range(0, len(shaders), BATCH):
        batch = set(shaders[first : first + BATCH])
        by_route = require_agreement(env, [c for c in cases if c.job.shader in batch])
        for route, binaries in by_route.items():
            agreed[route] += len(binaries)
            loops += [verdict for binary in binaries for verdict in verdicts(env, binary)]
    finite = loops.count("finite")
    summary = f"{finite} of the HLSL's {len(loops)} loops are finite when read back"
    if finite < LEAST_FINITE * len(loops):
        raise Failure(f"only {summary}")
    if min(agreed.values()) < LEAST_OPTIMIZED * len(shaders):
        raise Failure(f"spirv-opt breaks too many of the {len(shaders)} programs: {agreed}")
    counts = ", ".join(f"{count} {route}" for route, count in agreed.items())
    return f"of {len(shaders)} programs, these agree in both languages: {counts}; {summary}"
