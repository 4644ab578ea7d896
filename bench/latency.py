"""Runs loopguard_bench and the WebGPU peers, and tabulates their times."""

import json
import math
import sys
from operator import itemgetter
from pathlib import Path
from typing import Any

from common import BENCH, install, processor, run, table, wgsl_files

Results = dict[str, dict[str, Any]]  # By name, such as "wgsl/read".
# Taking turns spreads a slow spell of the machine over all benchmarks.
REPEATED = ("--benchmark_repetitions=7", "--benchmark_enable_random_interleaving=true")


def run_benchmarks(build: Path, *arguments: str | Path) -> Results:
    """Of a benchmark that is repeated, the fastest run counts."""
    output = json.loads(run(build / "loopguard_bench", "--benchmark_format=json", *arguments))
    results: Results = {"context": output["context"]}
    for result in sorted(output["benchmarks"], key=itemgetter("family_index")):
        if result.get("error_occurred"):
            sys.exit(f"error: {result['name']}: {result['error_message']}")
        name = result["name"].split("/min_time")[0]
        if result["run_type"] == "iteration":
            results[name] = min(results.get(name, result), result, key=itemgetter("ns_per_inst"))
    return results


def stages_of(results: Results, group: str) -> list[str]:
    return list(dict.fromkeys(n.split("/")[1] for n in results if n.startswith(f"{group}/")))


def stage_table(results: Results, group: str) -> str:
    def times(stage: str) -> list[str]:
        result = results.get(f"{group}/{stage}")
        return (
            [f"{result[key]:,.1f}" for key in ("ns_per_inst", "median_us", "p99_us")]
            if result
            else []
        )

    rows = [
        [
            f"`{stage}`",
            int(results[f"{group}/{stage}"]["shaders"]),
            *times(stage),
            " / ".join(times(f"{stage}+validation")),
        ]
        for stage in stages_of(results, group)
        if "+" not in stage
    ]
    header = ["Stage", "Shaders", "ns an instruction", "Median, µs", "99th percentile, µs"]
    if group == "wgsl":
        return table([*header, "The same three with validation"], rows)
    return table(header, [row[:-1] for row in rows])


def peer_times(*command: str | Path) -> list[float | None]:
    """A peer's microseconds for each file, or None where it refuses the file."""
    words = [line.split()[1] for line in run(*command).splitlines() if line.startswith("result ")]
    return [None if word == "refused" else int(word) / 1e3 for word in words]


def peer_table(build: Path, files: list[Path], ours: dict[str, Any]) -> str:
    dawn = install("npm", "dawn", "webgpu@0.6.2")
    wgpu = install("conda", "wgpu", "wgpu-native=27", "webgpu-headers")
    program = build / "time_wgpu"
    link = [f"-L{wgpu}/lib", "-lwgpu_native", f"-Wl,-rpath,{wgpu}/lib"]
    run(
        "g++",
        "-std=c++20",
        "-O1",
        f"-I{wgpu}/include",
        BENCH / "peers/wgpu.cc",
        "-o",
        program,
        *link,
    )
    peers = {
        "Dawn": peer_times("node", BENCH / "peers/dawn.mjs", dawn, *files),
        "wgpu-native": peer_times("env", f"VK_ICD_FILENAMES={install('vulkan')}", program, *files),
    }
    rows = [
        [
            "loopguard's `Harden`",
            int(ours["shaders"]),
            f"{ours['median_us']:,.0f}",
            f"{ours['p99_us']:,.0f}",
        ]
    ]
    for name, found in peers.items():
        times = sorted(time for time in found if time is not None)
        if len(found) != len(files) or not times:
            sys.exit(f"error: {name} timed {len(times)} of {len(files)} shaders")
        ranks = [f"{times[math.ceil(share * len(times)) - 1]:,.0f}" for share in (0.5, 0.99)]
        rows.append([f"{name}'s `createShaderModule`", len(times), *ranks])
    return table(["Call", "Shaders accepted", "Median, µs", "99th percentile, µs"], rows)


def report(build: Path, folder: Path) -> dict[str, str]:
    """The sections of docs/performance.md that this measures, by name."""
    results = run_benchmarks(build, *REPEATED, folder)
    sections = {}
    if "wgsl/harden" in results:
        sections["stages"] = f"{stage_table(results, 'wgsl')}\nOn one core of: {processor()}.\n"
        sections["peers"] = peer_table(build, wgsl_files(folder), results["wgsl/harden"])
    if "spirv/harden" in results:
        left_out = results["context"]["spirv_left_out"]
        sections["spirv"] = (
            f"{stage_table(results, 'spirv')}\n"
            f"{left_out} more binaries are left out, because SPIRV-Tools cannot read them.\n"
        )
    return sections
