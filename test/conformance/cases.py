"""WGSL jobs with the buffers that they must give."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import ROOT, Env, Failure, Job, Resource, Result


@dataclass(frozen=True)
class Case:
    name: str
    job: Job
    expected: Result | None  # None if only the hardened shader ends.


def _four_words(text: str) -> list[int]:
    return [*map(int, text.split()), 0, 0, 0, 0][:4]


def result_cases(folder: str = "test/cases/results") -> list[Case]:
    """Each `// run: P -> O` line of the folder's files, which is for the entry point below it."""
    cases = []
    for path in sorted((ROOT / folder).glob("*.wgsl")):
        for run in re.finditer(
            r"^// run: (.*) -> (.*)$(?=(?s:.*?)fn (\w+))", path.read_text(), re.M
        ):
            given, wanted, entry = run.groups()
            buffers = [
                Resource("storage", 0, 0, [0] * 4),
                Resource("uniform", 0, 1, _four_words(given)),
            ]
            expected = None if wanted == "ends" else [_four_words(wanted)]
            cases.append(Case(f"{entry}({given})", Job(path, entry, buffers), expected))
    if not cases:
        raise Failure(f"{folder} holds no runs")
    return cases


def wgpu_cases(env: Env) -> list[Case]:
    """The result cases, with those for wgpu, less the entry points that naga refuses as written."""
    # naga takes a `let` of a constant or an override for a constant, and finds a division by zero.
    refused = "(lets|overrides)_stay_run_time"
    folder = env.work / "written"
    folder.mkdir(exist_ok=True)
    cases = []
    for case in result_cases() + result_cases("test/cases/wgpu/results"):
        copy = folder / case.job.shader.name
        copy.write_text(re.sub(rf"@.* fn {refused}(?s:.*?)\n}}", "", case.job.shader.read_text()))
        if not re.fullmatch(refused, case.job.entry):
            cases.append(replace(case, job=replace(case.job, shader=copy)))
    return cases


def job_from(record: dict[str, Any]) -> Job:
    """The job that shader_jobs describes in one line."""
    resources = [Resource(**resource) for resource in record["resources"]]
    return Job(Path(record["shader"]), record["entry"], resources, overrides=record["overrides"])


def generated_cases(env: Env, count: int | None = None, kind: str = "generate") -> list[Case]:
    """Generated shaders, each with a few inputs on which the interpreter's result is the only one."""
    folder = env.work / "generated"
    folder.mkdir(exist_ok=True)
    lines = env.tool(env.build / "shader_jobs", kind, folder, count or env.programs)
    records = [json.loads(line) for line in lines.splitlines()]
    return [Case(Path(r["shader"]).stem, job_from(r), r["expected"]) for r in records]
