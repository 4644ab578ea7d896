"""Machine instructions under callgrind, beside Tint's."""

import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import install, run, table, wgsl_files


@dataclass
class Count:
    title: str
    ours: float  # In millions, like the next.
    tint: int  # Dawn 1e975e28f9, clang 19 -O2 -DNDEBUG, on the files of shaders.tsv.


def callgrind(program: Path, flags: list[str], arguments: list[str | Path]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        copy, profile = Path(scratch, "program"), Path(scratch, "profile")
        run("strip", "--strip-debug", "-o", copy, program)  # valgrind cannot read Clang 19's.
        flags = ["--tool=callgrind", f"--callgrind-out-file={profile}", *flags]
        run("valgrind", *flags, copy, *arguments)
        total = re.search(r"^totals: ([1-9]\d*)", profile.read_text(), re.MULTILINE)
    return int(total[1]) / 1e6 if total else sys.exit("error: callgrind counted nothing")


def count_stage(build: Path, stage: str, folder: Path) -> float:
    flags = ["--toggle-collect=loopguard::bench::CountedRun*"]
    return callgrind(build / "loopguard_bench", flags, ["--once", stage, folder])


def size_of(build: Path, folder: Path) -> dict[str, int]:
    size: dict[str, int] = json.loads(run(build / "loopguard_bench", "--once", "validate", folder))
    return size


def measure(build: Path, folder: Path) -> list[Count]:
    install("debian", "valgrind", "binutils")

    def stage(name: str) -> float:
        return count_stage(build, name, folder)

    with tempfile.TemporaryDirectory() as out:
        harden: list[str | Path] = ["harden", "--out-dir", out, *wgsl_files(folder)]
        command = callgrind(build / "loopguard", [], harden)
    hardening = stage("prevent-infinite-loops+validation")
    return [
        Count("Validate", stage("validate"), 293),
        Count("Validate, analyse, harden, validate", hardening, 597),
        Count("WGSL to IR", stage("read"), 1565),
        Count("The whole command, WGSL to WGSL", command, 2162),
        Count("`Harden` with `report = false`", stage("harden"), 2162),
        Count("`Harden` with default options", stage("harden+report"), 2162),
    ]


def report(build: Path, folder: Path, counts: list[Count]) -> str:
    rows = [[c.title, f"{c.tint:,} M", f"{c.ours:.1f} M", f"{c.tint / c.ours:.1f}"] for c in counts]
    size = size_of(build, folder)
    memory = [
        [title, *(f"{size[key] / size[unit]:.1f}" for unit in ("instructions", "records"))]
        for title, key in (("As read", "bytes"), ("After `ShrinkToFit`", "used"))
    ]
    return (
        f"{table(['Stage', 'Tint', 'loopguard', 'Times fewer'], rows)}\n"
        f"The {size['shaders']} shaders become {size['instructions']:,} instructions of our IR, "
        f"and {size['records']:,} records with their constants, parameters and results.\n\n"
        f"{table(['Bytes of IR', 'For each instruction', 'For each record'], memory)}"
    )
