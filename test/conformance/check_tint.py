"""Tint's IR, dumped just before its own loop pass, gets verdicts no worse than its source's."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import HERE, ROOT, Env, Failure

WORST_FIRST = ["unknown", "conditional", "finite"]
DUMP = re.compile(r"^== IR dump before core.PreventInfiniteLoops:\n=+\n(.*?)^=+$", re.M | re.S)
# Tint keeps only what an entry point reaches, so one is added that calls each of these.
CALLABLE = re.compile(r"^fn (\w+)\(((?:\w+: [uif]32(?:, )?)*)\)", re.M)
OVERRIDE_VALUE = 3
# These hang only by a store out of range, which Tint has clamped by then.
ENDS_ONCE_CLAMPED = {"stray_store"}


def _with_caller(text: str) -> str:
    calls = []
    for name, params in CALLABLE.findall(text):
        types = re.findall(r": (\w+)", params)
        calls.append(f"{name}({', '.join(f'{t}(given[{n}])' for n, t in enumerate(types))});")
    return (
        f"{text}@group(1) @binding(0) var<uniform> given: vec4i;\n"
        f"@compute @workgroup_size(1) fn call_all() {{ {' '.join(calls)} }}\n"
    )


def _sources(env: Env) -> list[Path]:
    paths = [*ROOT.glob("bench/kernels/*.wgsl"), *ROOT.glob("test/cases/results/*.wgsl")]
    for case in ROOT.glob("test/cases/verdicts/*.wgsl"):
        paths.append(env.work / case.name)
        paths[-1].write_text(_with_caller(case.read_text()))
    return sorted(paths)


def _overrides(source: Path) -> dict[str, int]:
    """A value for each override that has no default."""
    names = re.findall(r"^override (\w+): \w+;", source.read_text(), re.M)
    return dict.fromkeys(names, OVERRIDE_VALUE)


def _loops(env: Env, path: Path, *flags: str) -> dict[str, list[dict[str, Any]]]:
    """Each function's loops, in order."""
    functions = defaultdict(list)
    for loop in json.loads(env.loopguard("analyze", "--json", path, *flags))["loops"]:
        functions[loop["function"]].append(loop)
    return functions


def _dumps(env: Env, jobs: list[tuple[Path, str]]) -> list[Path]:
    listing = env.work / "jobs.json"
    records = [{"shader": s, "entry": e, "constants": _overrides(s)} for s, e in jobs]
    listing.write_text(json.dumps(records, default=str))
    driver = {"VK_ICD_FILENAMES": env.install("vulkan")}
    log = env.tool("node", HERE / "dawn_dump.mjs", env.install_dawn(), listing, env=driver)
    paths = []
    for (source, entry), part in zip(jobs, log.split("\n@@@\n")[1:], strict=True):
        if not (dump := DUMP.search(part)):
            raise Failure(f"{source.name} ({entry}): Tint made no dump: {part[-300:].strip()}")
        paths.append(env.work / f"{source.stem}.{entry}.ir")
        paths[-1].write_text(dump[1])
    return paths


def check(env: Env) -> str:
    sources = _sources(env)
    jobs = [(s, e) for s in sources for e in re.findall(r"@compute[^{]*?fn (\w+)", s.read_text())]
    of_source = {
        s: _loops(env, s, *(f"--override={n}={v}" for n, v in _overrides(s).items()))
        for s in sources
    }
    faults, compared = [], set()
    for (source, entry), dump in zip(jobs, _dumps(env, jobs), strict=True):
        lines = source.read_text().splitlines()
        for function, loops in _loops(env, dump).items():
            written = of_source[source][function]
            if len(loops) != len(written):
                faults.append(f"{dump.name}: {function} has {len(loops)} of {len(written)} loops")
                continue
            for loop, original in zip(loops, written, strict=True):
                got, wanted, line = loop["verdict"], original["verdict"], original["line"]
                compared.add((source, line, original["column"]))
                if WORST_FIRST.index(got) < WORST_FIRST.index(wanted):
                    faults.append(f"{source.name}:{line} ({entry}): {wanted}, but {got} in Tint")
                hangs = "expect: can-hang" in lines[line - 1] and function not in ENDS_ONCE_CLAMPED
                if got == "finite" and hangs:
                    faults.append(f"{source.name}:{line} ({entry}): can hang, but finite in Tint")
    if faults or not compared:
        raise Failure("\n".join(faults) or "no dump holds a loop")
    total = sum(len(loops) for functions in of_source.values() for loops in functions.values())
    return f"{len(jobs)} dumps hold {len(compared)} of {total} loops, and no verdict is worse"
