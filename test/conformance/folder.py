"""Compares the compute shaders of a folder before and after hardening, on Dawn."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cases import job_from
from harness import Env, Failure

HANG_SECONDS = 30
CONSUMERS = ("any", "dawn")


def compare_folder(env: Env, folder: Path) -> str:
    shaders = sorted(folder.glob("*.wgsl"))
    if not shaders:
        raise Failure(f"{folder} holds no .wgsl file")
    for consumer in CONSUMERS:
        env.loopguard("harden", "--for", consumer, *shaders, "--out-dir", env.work / consumer)
    lines = env.tool(env.build / "shader_jobs", "fill", *shaders).splitlines()
    records = [json.loads(line) for line in lines]
    left_out = Counter(record["left_out"] for record in records if "left_out" in record)
    jobs = [job_from(record) for record in records if "left_out" not in record]

    twice = env.try_dawn([job for job in jobs for _ in range(2)], True, HANG_SECONDS)
    repeatable = []
    for job, first, second in zip(jobs, twice[::2], twice[1::2], strict=True):
        if isinstance(first, str):
            print(f"{job.shader.name} ({job.entry}): the original does not run: {first}")
            left_out["do not run"] += 1
        elif first != second:
            left_out["are not repeatable"] += 1
        else:
            repeatable.append((job, first))

    faults = []
    for consumer in CONSUMERS:
        output = env.work / consumer
        hardened = [replace(job, shader=output / job.shader.name) for job, _ in repeatable]
        faults += [
            f"{job.shader.name} ({job.entry}), for {consumer}: "
            + (after if isinstance(after, str) else "buffers differ")
            for (job, before), after in zip(repeatable, env.try_dawn(hardened, True), strict=True)
            if before != after
        ]
    reasons = ", ".join(f"{count} {reason}" for reason, count in sorted(left_out.items()))
    if faults or not repeatable:
        raise Failure("\n".join(faults) or f"nothing could be compared: {reasons or 'no kernel'}")
    wrote = sum(
        result != [r.words for r in job.resources if r.kind == "storage"]
        for job, result in repeatable
    )
    files = len({job.shader for job, _ in repeatable})
    return (
        f"{len(repeatable)} of {len(records)} compute entry points, in {files} of {len(shaders)} "
        f"files, give equal buffers; {wrote} of them changed a buffer; left out: {reasons or 0}"
    )
