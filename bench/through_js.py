"""The JavaScript package in Chromium: what it costs a page, and what TensorFlow.js gains."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import Any

import latency
from common import ROOT, processor, run, table, wgsl_files

PAGE = ROOT / "docs/performance-js.md"


def warm_us(rounds: list[list[float]]) -> float:
    """As for the native library: the median shader's median time, in the fastest group of rounds."""
    groups = [rounds[start : start + 10] for start in range(0, len(rounds), 10)]
    fastest = min(
        ([median(times) for times in zip(*each, strict=True)] for each in groups), key=sum
    )
    return float(median(fastest)) * 1e6


def costs(found: dict[str, Any], native_us: float) -> str:
    first_rounds = [start["rounds"][0] for start in found["starts"]]
    ours_us = warm_us(found["harden"]["rounds"])

    def ms(seconds: Iterable[float]) -> str:
        return f"{median(seconds) * 1e3:,.1f} ms"

    rows = [
        ["WebAssembly", f"{found['bytes'] / 1e3:,.0f} KB"],
        ["The same after gzip", f"{found['gzipped'] / 1e3:,.0f} KB"],
        ["Start-up", ms(start["load"] for start in found["starts"])],
        ["A page's first shader, for Dawn", ms(times[0] for times in first_rounds)],
        ["Median shader of a new page, for Dawn", ms(map(median, first_rounds))],
        ["Median shader, for Dawn", f"{warm_us(found['forDawn']['rounds']):,.0f} µs"],
        ["Median shader, with no report", f"{ours_us:,.0f} µs"],
        ["The same in the native library", f"{native_us:,.0f} µs"],
        ["Their ratio", f"{ours_us / native_us:.1f}"],
    ]
    return (
        f"{table(['Cost', 'Measured'], rows)}\n"
        f"On {len(first_rounds[0])} shaders, in Chromium {found['browser']}, on: {processor()}, "
        f"at a load average of {os.getloadavg()[1]:.1f}.\n"
    )


def operations(found: dict[str, Any]) -> str:
    rows = []
    for name, (plain, wrapped) in found["operations"].items():
        spread = max(median(times) / min(times) - 1 for times in (plain, wrapped))
        times = [f"{min(plain) * 1e3:,.1f}", f"{min(wrapped) / min(plain):.2f}", f"{spread:.0%}"]
        rows.append([f"`{name}`", *found["counters"][name], *times])
    return table(["Operation", "Counters", "Wrapped", "Time, ms", "Wrapped", "Spread"], rows)


def sections(build: Path, folder: Path) -> dict[str, str]:
    files = [file.resolve() for file in wgsl_files(folder)]
    found = json.loads(run(ROOT / "bindings/js/run", "node", "bench/time.js", *files))
    only = "--benchmark_filter=^wgsl/harden(/|$)"
    native = latency.run_benchmarks(build, only, *latency.REPEATED, folder)["wgsl/harden"]
    return {"costs": costs(found, native["median_us"]), "tfjs": operations(found)}
