"""The Rust crate on real wgpu: the kernels' run time, and what it adds to creating a module."""

import json
import os
import shutil
import statistics
from pathlib import Path

import kernels
from common import BENCH, ROOT, install, processor, run, table, wgsl_files

PAGE = ROOT / "docs/performance-wgpu.md"
VARIANTS = {"unguarded": "Counters off, ms", "every": "wgpu's counters", "ours": "Our crate"}


def tool(name: str) -> Path:
    return Path(run(ROOT / "bindings/rust/run", "tools", "release").strip(), name)


def run_tool(name: str, files: list[Path]) -> str:
    """Runs on the driver that VK_ICD_FILENAMES names, or else on lavapipe."""
    driver = os.environ.get("VK_ICD_FILENAMES") or install("vulkan")
    return run("env", f"VK_ICD_FILENAMES={driver}", "WGPU_BACKEND=vulkan", tool(name), *files)


def bundle(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in (tool("time_kernels"), *wgsl_files(BENCH / "kernels")):
        shutil.copy(file, folder)


def kernel_times(saved: str) -> str:
    """The table for the output of earlier runs, or else for a new run."""
    return kernels.report(
        saved or run_tool("time_kernels", wgsl_files(BENCH / "kernels")), VARIANTS
    )


def module_times(folder: Path | None) -> str:
    """The table for a folder's shaders, or else for the kernels."""
    files = wgsl_files(folder or BENCH / "kernels")
    times = [json.loads(line) for line in run_tool("time_modules", files).splitlines()]
    rows = []
    columns = [[each[who] for each in times] for who in ("wgpu", "ours")]
    points = {
        "Median": [statistics.median(column) for column in columns],
        "90th percentile": [statistics.quantiles(column, n=10)[-1] for column in columns],
    }
    for name, (theirs, ours) in points.items():
        rows.append(
            [name, f"{theirs * 1e6:,.0f}", f"{ours * 1e6:,.0f}", f"{ours / theirs - 1:.0%}"]
        )
    hardened = sum(each["fallback"] is None for each in times)
    return (
        f"{table(['Shader', 'wgpu, µs', 'Our crate, µs', 'Added'], rows)}\n"
        f"wgpu accepts {len(times)} of the {len(files)} shaders, and the crate hardens {hardened} "
        f"of those. On one core of: {processor()}.\n"
    )
