"""The cost of each IR instruction as generated modules grow."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import install, run, table
from counts import count_stage, size_of
from latency import REPEATED, Results, run_benchmarks, stages_of

GROWTHS = {"functions": "More functions", "loops": "More loops", "depth": "Deeper nests"}
SCALES = (1, 10, 100)
COUNTED = ("read", "validate", "verdicts", "descriptors", "write", "harden")
# Otherwise glibc returns a large module's pages after each run, and only the large ones fault.
KEEP_HEAP = ("MALLOC_TRIM_THRESHOLD_=4000000000", "MALLOC_MMAP_MAX_=0")


def relative(costs: Sequence[float]) -> str:
    return ", ".join(f"{cost / costs[0]:.2f}" for cost in costs[1:])


def counts(build: Path) -> str:
    install("debian", "valgrind", "binutils")
    with tempfile.TemporaryDirectory() as scratch:
        run(build / "loopguard_bench", "--generate", scratch)

        folders = {
            growth: [Path(scratch, growth, str(scale)) for scale in SCALES] for growth in GROWTHS
        }
        sizes = {f: size_of(build, f)["instructions"] for each in folders.values() for f in each}

        def cell(stage: str, growth: str) -> str:
            return relative([count_stage(build, stage, f) / sizes[f] for f in folders[growth]])

        rows = [[f"`{stage}`", *(cell(stage, growth) for growth in GROWTHS)] for stage in COUNTED]
    return table(["Stage", *GROWTHS.values()], rows)


def times(build: Path) -> str:
    def measure(stages: str, env: tuple[str, ...]) -> Results:
        pattern = f"--benchmark_filter=^({'|'.join(GROWTHS)})/{stages}/"
        return run_benchmarks(build, pattern, *REPEATED, env=env)

    def cells(results: Results, stage: str) -> list[str]:
        return [
            relative([results[f"{growth}/{stage}/{scale}"]["ns_per_inst"] for scale in SCALES])
            + f", {results[f'{growth}/{stage}/fit']['big_o']}"
            for growth in GROWTHS
        ]

    warm = measure("[a-z-]+", KEEP_HEAP)
    rows = [[f"`{stage}`", *cells(warm, stage)] for stage in stages_of(warm, "loops")]
    rows.append(["`harden`, on fresh pages", *cells(measure("harden", ()), "harden")])
    return table(["Stage", *GROWTHS.values()], rows)
