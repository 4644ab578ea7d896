"""The cost of each IR instruction as generated modules grow."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import install, run, table
from counts import count_stage, size_of

GROWTHS = {"functions": "More functions", "loops": "More loops", "depth": "Deeper nests"}
SCALES = (1, 10, 100)
COUNTED = ("read", "validate", "verdicts", "descriptors", "write", "harden")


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
